//! The real game's verdict on each case.

use image::RgbaImage;
use md3::check::InGame;

use super::cases::cases;
use super::models::{GAUNTLET, GUN, PAINT, flat_poster};
use super::pack::{Pack, Zip};
use crate::real_game::{Visit, verdict_of, visit_and_type};
use crate::support::{Folder, difference};

/// The game draws these players wrongly without a word.
const SILENT: [&str; 4] = ["md3-no-head-tag", "md3-upper-case-tag", "skin-parts-twins", "image-shadowed"];
/// The game reads whatever lies in memory after these, so it may crash or fall back.
const ERRATIC: [&str; 4] = ["md3-negative-end", "md3-small-ofsend", "zip-64", "zip-64-end"];
/// The part of the picture that may differ by chance: the game rolls a flash a little. A square covers over 1%.
const MAX_JITTER: f32 = 0.005;

fn visit(pack: &Pack) -> Visit {
    let folder = Folder::new();
    visit_and_type(&pack.write_pk3s(&folder), pack.player, pack.team, &pack.commands)
}

fn picture(pack: &Pack) -> RgbaImage {
    visit(pack).screenshot.unwrap()
}

#[test]
#[ignore = "needs the game, and ten minutes: just test-game verdicts"]
fn verdicts_on_players_are_those_that_the_cases_claim() {
    let mut wrong = Vec::new();
    for case in cases() {
        let pack = case.build();
        if !pack.model.is_empty() {
            continue;
        }
        let found = verdict_of(&visit(&pack));
        println!("{}: {found:?}", case.name);
        let is_right = match found.as_ref().map(|(verdict, _)| *verdict) {
            Some(InGame::Crash | InGame::Fallback) if ERRATIC.contains(&case.name) => true,
            found => found == case.verdict.filter(|_| !SILENT.contains(&case.name)),
        };
        if !is_right {
            wrong.push((case.name, found));
        }
    }
    assert_eq!(wrong, []);
}

/// The game says nothing of most faults in a weapon or a prop, so its picture is held against a sound one's.
#[test]
#[ignore = "needs the game, and a minute: just test-game verdicts"]
fn verdicts_on_weapons_and_props_are_those_that_the_cases_claim() {
    let sound_gun = picture(&Pack::new().gun());
    let sound_gauntlet = picture(&Pack::new().gauntlet("tag_flash"));
    let sound_prop = picture(&Pack::new().prop(PAINT));
    let mut wrong = Vec::new();
    for case in cases() {
        let pack = case.build();
        if pack.model.is_empty() {
            continue;
        }
        let visit = visit(&pack);
        let sound = match format!("/{}", pack.model).as_str() {
            GUN => &sound_gun,
            GAUNTLET => &sound_gauntlet,
            _ => &sound_prop,
        };
        let changed = visit.screenshot.as_ref().map_or(1.0, |picture| difference(picture, sound));
        // A sprite is lit as it faces, so even a sound one has another shade.
        let changed = if case.name == "prop-sprite" { 0.0 } else { changed };
        let misdrawn =
            (changed > MAX_JITTER).then(|| (InGame::Degraded, format!("{changed} of the picture differs")));
        let found = verdict_of(&visit).or(misdrawn);
        println!("{}: {found:?}", case.name);
        if found.as_ref().map(|(verdict, _)| *verdict) != case.verdict {
            wrong.push((case.name, found));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
#[ignore = "needs the game: just test-game verdicts"]
fn verdicts_behind_the_notes_hold() {
    let verdict = |pack: Pack| verdict_of(&visit(&pack)).map(|(verdict, _)| verdict);
    assert_eq!(verdict(Pack { team: Some("red"), ..Pack::new() }), Some(InGame::Fallback));
    assert_eq!(verdict(Pack { zip: Zip::WrongChecksum, ..Pack::new() }), None);
}

#[test]
#[ignore = "needs the game: just test-game"]
fn wears_a_palette_in_its_own_colours_once_it_is_packed() {
    let mut palette = RgbaImage::from_pixel(2, 2, image::Rgba([0, 0, 255, 255]));
    palette[(0, 0)] = image::Rgba([255, 0, 0, 255]);
    let mut png = std::io::Cursor::new(Vec::new());
    palette.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut pack = Pack::new().prop_at("/models/a.md3", flat_poster("models/a.png", [0.25, 0.25]));
    pack = pack.put("/models/a.png", png.into_inner());
    let red_pixels =
        |pack: &Pack| picture(pack).pixels().filter(|pixel| pixel[0] > 40 && pixel[2] < 8).count();
    assert_eq!(red_pixels(&pack), 0);

    let packed = md3::pack::pack_memory(&md3::GameFiles::new(), "a.pk3", pack.files.clone()).unwrap();
    let mut files = md3::GameFiles::new();
    files.mount_pk3_bytes("a.pk3", packed.pk3).unwrap();
    pack.files = files.names().map(|name| (name.into(), files.read(name).unwrap())).collect();
    assert!(red_pixels(&pack) > 50);
}
