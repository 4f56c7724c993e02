//! OpenArena itself, run with no screen, as the judge of what we make and of what `check` says.
//!
//! Whatever decides which files it loads and how it treats images, `sv_pure` and `r_picmip` above all, is as shipped.

#[path = "../../benches/player/bsp.rs"]
mod bsp;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use image::RgbaImage;
use md3::check::InGame;

use crate::support::{Folder, bundled};

/// These must be set before the game reads its files.
const SETTINGS: &str =
    "net_enabled 0,dedicated 0,s_initsound 0,r_fullscreen 0,cl_renderer opengl1,developer 1";
/// A small window that shows only the player, from behind and on black.
const CONFIG: &str = "r_mode -1,r_customwidth 320,r_customheight 240,r_lodbias -2,r_fastsky 1,r_drawworld 0,\
    com_maxfps 0,com_introplayed 1,in_nograb 1,in_mouse 0,con_notifytime -1,sv_floodProtect 0,sv_master1 \"\",\
    bot_enable 0,g_doWarmup 0,cg_draw2D 0,cg_shadows 0,cg_deferPlayers 0,cg_thirdPerson 1,cg_thirdPersonRange 100";

/// What the shell says if a pk3 kills the game as that reads its scripts.
const CRASH_AT_START: &str = "Segmentation fault";

/// What the game showed of a player.
pub struct Visit {
    /// All that follows `WEARING` is about the player: the map is loaded as another.
    console: String,
    /// `None` if the game did not get that far.
    pub screenshot: Option<RgbaImage>,
}

fn put_on(player: &str) -> String {
    ["model", "headmodel", "team_model", "team_headmodel"]
        .map(|part| format!("set {part} {player}\n"))
        .concat()
}

/// Has the game wear a player from some pk3s, on an empty floor.
fn visit(pk3s: &[PathBuf], player: &str, team: Option<&str>) -> Visit {
    visit_and_type(pk3s, player, team, "")
}

/// [`visit`], with console commands to give once the player is on.
pub fn visit_and_type(pk3s: &[PathBuf], player: &str, team: Option<&str>, commands: &str) -> Visit {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let home = Folder::new();
    for pk3 in pk3s {
        home.write(&format!("baseoa/{}", pk3.file_name().unwrap().display()), std::fs::read(pk3).unwrap());
    }
    let entities =
        bsp::entity("worldspawn", &[]) + &bsp::entity("info_player_deathmatch", &[("origin", "0 0 25")]);
    home.write_pk3("baseoa/floor.pk3", [("maps/floor.bsp".into(), bsp::with_entities(&entities))]);
    let config: String = CONFIG.split(',').map(|setting| format!("set {setting}\n")).collect();
    let mode = if team.is_some() { 3 } else { 0 };
    home.write("baseoa/autoexec.cfg", format!("{config}set g_gametype {mode}\n{}", put_on("major")));
    let team = team.unwrap_or("free");
    let wear = put_on(player);
    // The game says nothing of a model that it culls.
    let before = format!("r_nocull 1;r_norefresh 1;fixedtime 50;wait 20;team {team};wait 60;echo WEARING\n");
    let after = "wait 40;r_norefresh 0;wait 6;screenshot worn;wait 4;echo WORN;skinlist;echo DONE;quit\n";
    home.write("baseoa/wear.cfg", format!("{before}{wear}{commands}\n{after}"));
    let settings = SETTINGS.replace(',', " +set ");
    // A game that hangs prints one line for ever.
    let line = format!(
        "PATH=$PATH:/usr/games xvfb-run -a timeout -k 2 60 openarena +set {settings} +set fs_homepath \"$HOME\" \
         +devmap floor +exec wear.cfg 2>&1 | uniq"
    );
    let output = Command::new("sh")
        .args(["-c", &line])
        .env("HOME", home.path(""))
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let console = String::from_utf8_lossy(&output.stdout).into_owned();
    let has_run = console.contains("WEARING") || console.contains(CRASH_AT_START);
    assert!(has_run, "the game did not reach its map:\n{console}");
    let screenshot = image::open(home.path("baseoa/screenshots/worn.tga")).ok();
    Visit { console, screenshot: screenshot.map(|image| image.into_rgba8()) }
}

/// What the game did, and the line that shows it.
fn verdict(pk3s: &[PathBuf], player: &str, team: Option<&str>) -> Option<(InGame, String)> {
    verdict_of(&visit(pk3s, player, team))
}

pub fn verdict_of(visit: &Visit) -> Option<(InGame, String)> {
    let console = &visit.console;
    let Some((loading, rest)) = console.split_once("WEARING") else {
        return Some((InGame::Crash, CRASH_AT_START.into()));
    };
    let (wearing, skins) = rest.split_once("WORN").unwrap_or((rest, ""));
    let line_with = |text: &str, signs: &[&str]| {
        text.lines().find(|line| signs.iter().any(|sign| line.contains(sign))).map(str::to_owned)
    };
    // After an error the game goes back to its menu, and runs the rest of the script there.
    if let Some(line) = line_with(rest, &["ERROR: ", "signal 11", "signal 6", "fatal crashed"]) {
        return Some((InGame::Crash, line));
    } else if !skins.contains("DONE") {
        return Some((InGame::Hang, rest.lines().take(3).collect()));
    }
    // Only the list of loaded skins gives a missing icon away.
    let fallback =
        line_with(skins, &["sarge/lower_default.skin", "sarge/lower_red.skin", "sarge/lower_blue.skin"]);
    let is_harmless = |line: &&str| line.contains("not present, using") || line.contains("reused image");
    let complaints: Vec<_> = wearing.lines().filter(|line| !is_harmless(line)).collect();
    let flaw = line_with(
        &complaints.join("\n"),
        &[
            "WARNING: ",
            "R_AddMD3Surfaces",
            "R_LoadMD3",
            "stage with no image",
            "Autosprite",
            "Can't register",
        ],
    );
    let flaw = flaw.or(line_with(loading, &["Ignoring shader file"]));
    fallback.map(|line| (InGame::Fallback, line)).or(flaw.map(|line| (InGame::Degraded, line)))
}

#[test]
#[ignore = "needs the game: just test-game"]
fn wears_each_bundled_player_and_not_one_without_its_icon() {
    let folder = Folder::new();
    let files = md3::GameFiles::open(bundled("")).unwrap();
    let zip = |name: &str, keeps: fn(&&str) -> bool| {
        folder.write_pk3(
            name,
            files.names().filter(keeps).map(|name| (name.into(), files.read(name).unwrap())),
        );
        [folder.path(name)]
    };
    let whole = zip("whole.pk3", |_| true);
    assert_eq!(files.players().len(), 3);
    for player in files.players() {
        assert_eq!(verdict(&whole, &player, None), None, "{player}");
    }
    let without_icons = zip("cut.pk3", |name| !name.contains("icon_"));
    assert_eq!(verdict(&without_icons, "wisp", None).map(|verdict| verdict.0), Some(InGame::Fallback));
}

#[test]
#[ignore = "needs the game: just test-game"]
fn wears_skins_made_by_new_skin_and_pack() {
    // sarge's image is in another folder, and beret's skin has scripts, a missing image and an empty line.
    for (from, player) in [("sarge", "sarge"), ("beret/headcrash", "beret"), ("wisp", "wisp")] {
        let folder = crate::openarena::with_baseoa();
        folder.exits(0, &format!("new-skin {from} mine --assets baseoa --out mine"));
        folder.exits(0, "pack mine --out mine.pk3");
        folder.exits(0, "check mine.pk3 --assets baseoa --strict");
        assert_eq!(verdict(&[folder.path("mine.pk3")], &format!("{player}/mine"), None), None, "{from}");
    }
}

#[test]
#[ignore = "needs the game: just test-game"]
fn wears_an_imported_character_in_each_skin() {
    let folder = Folder::new();
    crate::importing::write_ada(&folder);
    folder.exits(0, "import ada.glb run.glb --out ada.pk3");
    for team in [None, Some("red"), Some("blue")] {
        assert_eq!(verdict(&[folder.path("ada.pk3")], "ada", team), None, "{team:?}");
    }
}

#[test]
#[ignore = "needs the game: just test-game"]
fn wears_an_imported_character_in_the_colours_of_its_palettes() {
    let folder = Folder::new();
    folder.write("harlequin.glb", crate::importing::harlequin());
    folder.exits(0, "import harlequin.glb --out harlequin.pk3");
    let picture = visit(&[folder.path("harlequin.pk3")], "harlequin", None).screenshot.unwrap();
    let saved = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("harlequin.png");
    picture.save(&saved).unwrap();

    // The light is white, so shading changes no hue. Here are the rows of each pure colour's pixels.
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let is_pure = |pixel: [u8; 4]| {
            pixel[channel] > 40 && (0..3).all(|other| other == channel || pixel[other] < pixel[channel] / 8)
        };
        let pure = picture.enumerate_pixels().filter(|(.., pixel)| is_pure(pixel.0));
        pure.map(|(_, row, _)| row).collect::<Vec<u32>>()
    });
    let shown = picture.pixels().filter(|pixel| pixel.0[..3].iter().any(|&channel| channel > 40)).count();
    let counts = [green.len(), blue.len(), red.len()];
    // The rest is the gun.
    let is_right = counts.iter().all(|&count| count > 30) && 10 * counts.iter().sum::<usize>() > 9 * shown;
    assert!(is_right, "of {shown} pixels, {counts:?} are green, blue and red; see {}", saved.display());
    let middle_rows = [green, blue, red].map(|rows| rows[rows.len() / 2]);
    assert!(middle_rows.is_sorted(), "the head, the body and the legs are at {middle_rows:?}");
}
