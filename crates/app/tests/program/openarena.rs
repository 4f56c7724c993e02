//! The program on OpenArena 0.8.8.

use crate::support::{Folder, difference};

pub fn with_baseoa() -> Folder {
    let baseoa =
        std::env::var_os("OPENARENA_BASEOA").expect("OPENARENA_BASEOA should name OpenArena's baseoa folder");
    let folder = Folder::new();
    #[cfg(unix)]
    std::os::unix::fs::symlink(baseoa, folder.path("baseoa")).unwrap();
    #[cfg(windows)]
    std::os::windows::fs::symlink_dir(baseoa, folder.path("baseoa")).unwrap();
    folder
}

#[test]
#[ignore = "needs OpenArena: just test-openarena"]
fn sarge_runs_among_a_mix_of_the_players_found() {
    let folder = with_baseoa();
    folder.write(
        "run.toml",
        "version = 1\nbots = 36\n[[actor]]\ncontrol = \"player\"\n[[input]]\ntick = 0\nhold = [\"right\"]\n",
    );
    let state =
        folder.json("simulate run.toml --assets baseoa --player sarge --ticks 20 --screenshot out.png");
    let sarge = &state["actors"][0];
    assert_eq!(sarge["legs"]["animation"], "LEGS_RUN");
    assert!((110..119).contains(&sarge["legs"]["frames"][0].as_u64().unwrap()), "{sarge}");
    assert!(sarge["position"][0].as_f64().unwrap() > 50.0);
    let bots = state["actors"].as_array().unwrap()[1..].iter();
    assert!(
        bots.map(|bot| bot["torso"]["frames"][0].to_string())
            .collect::<std::collections::BTreeSet<_>>()
            .len()
            > 3
    );
}

#[test]
#[ignore = "needs OpenArena: just test-openarena"]
fn every_player_draws_with_a_weapon() {
    let folder = with_baseoa();
    let listing = folder.json("list --assets baseoa");
    let players = listing["players"].as_array().unwrap();
    assert_eq!(players.len(), 18 + 3);
    let empty = image::RgbaImage::new(120, 160);
    for name in players.iter().map(|player| player["name"].as_str().unwrap()) {
        let flags =
            "--assets baseoa --weapon models/weapons2/machinegun/machinegun.md3 --size 120x160 --transparent";
        let covered = difference(&folder.render(&format!("{name} {flags}")), &empty);
        assert!((0.04..0.6).contains(&covered), "{name} covers {covered} of the picture");
    }
}
