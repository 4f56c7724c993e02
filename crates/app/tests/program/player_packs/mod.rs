//! Packs of a player, a weapon or a prop with one mistake each, or one unusual thing that is right, and the real game's verdict on each.

mod cases;
mod images;
mod models;
mod pack;
mod real_game;

use md3::GameFiles;
use md3::check::{InGame, check_asset, check_paths};

use self::cases::cases;
use crate::support::Folder;

#[test]
fn check_gives_the_games_verdict_in_one_finding() {
    let mut wrong = Vec::new();
    for case in cases() {
        let (folder, pack) = (Folder::new(), case.build());
        let paths = pack.write_pk3s(&folder);
        let findings = check_paths(&GameFiles::new(), &paths, |_| {});
        let found: Vec<_> = findings.iter().map(|finding| (finding.in_game, finding.code.name())).collect();
        if found != Vec::from_iter(case.verdict.map(|verdict| (Some(verdict), case.code))) {
            wrong.push(format!("{}: {findings:#?}", case.name));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_viewer_gets_the_same_findings_and_what_the_game_wears_loads_here() {
    for case in cases() {
        let (folder, pack) = (Folder::new(), case.build());
        let (paths, mut files) = (pack.write_pk3s(&folder), GameFiles::new());
        paths.iter().for_each(|path| files.mount(path).unwrap());
        let Ok(asset) =
            md3::Asset::load(&files, if pack.model.is_empty() { pack.player } else { &pack.model })
        else {
            let is_lost =
                case.code == "bad-model" || case.verdict.is_some_and(|verdict| verdict != InGame::Degraded);
            assert!(is_lost, "{}", case.name);
            continue;
        };
        let lines = |findings: Vec<md3::check::Finding>| {
            findings.iter().map(|finding| (finding.code, finding.in_game)).collect::<Vec<_>>()
        };
        assert_eq!(
            lines(check_asset(&asset)),
            lines(check_paths(&GameFiles::new(), &paths, |_| {})),
            "{}",
            case.name
        );
        let figure = md3::Figure::of_asset(&md3::Materials::new(&files), &asset);
        for material in (0..figure.pieces().len())
            .flat_map(|piece| figure.materials(piece, 0))
            .filter(|_| case.verdict.is_none())
        {
            assert_eq!(material.warnings, [], "{}", case.name);
            assert!(material.images().all(|image| image.load().is_ok()), "{}", case.name);
        }
    }
}

#[test]
fn pack_mends_what_needs_no_guess_and_refuses_the_rest() {
    let mut wrong = Vec::new();
    for case in cases().filter(|case| case.verdict.is_some()) {
        let (folder, source) = (Folder::new(), case.build());
        source
            .files
            .iter()
            .for_each(|(name, bytes)| folder.write(&format!("work/{}", name.trim_start_matches('/')), bytes));
        let mut base = GameFiles::new();
        source.write_pk3s(&folder).iter().rev().skip(1).for_each(|path| base.mount(path).unwrap());
        let pack = md3::pack::pack(&base, folder.path("work")).unwrap();
        folder.write("out.pk3", &pack.pk3);
        let is_sound = check_paths(&base, &[folder.path("out.pk3")], |_| {}).is_empty();
        if [is_sound, !pack.findings.iter().any(|finding| finding.is_failure())] != [case.is_mended; 2] {
            wrong.push(format!("{}: {:#?} {:#?}", case.name, pack.changes, pack.findings));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_case_of_a_name_matters_only_for_loose_files() {
    let misspelt = [
        (pack::Pack::new().put("Torso.png", images::png()).point("@torso.png"), InGame::Degraded),
        (pack::Pack::new().rename("upper.md3", "Upper.MD3"), InGame::Fallback),
    ];
    for (pack, verdict) in misspelt {
        let folder = Folder::new();
        pack.files.iter().for_each(|(name, bytes)| folder.write(&format!("loose/{name}"), bytes));
        let findings = check_paths(&GameFiles::new(), &[folder.path("loose")], |_| {});
        let found: Vec<_> = findings.iter().map(|finding| (finding.code.name(), finding.in_game)).collect();
        assert_eq!(found, [("file-case", Some(verdict))]);
        assert_eq!(check_paths(&GameFiles::new(), &pack.write_pk3s(&folder), |_| {}), []);
        assert_eq!(md3::pack::pack(&GameFiles::new(), folder.path("loose")).unwrap().findings, []);
    }
}

#[test]
fn every_format_decodes_to_the_same_picture() {
    let expected = images::picture(64, 64).into_rgba8().into_raw();
    for file in
        [images::pcx(1), images::pcx(3), images::bmp(), images::tga(1), images::tga(2), images::tga(10)]
    {
        assert!(md3::material::Image::decode(&file).unwrap().rgba == expected, "{:?}", &file[..4]);
    }
}
