//! The flags that dress a model and hang others from it.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::cubes::{BLUE, CUBE, Cube, GREEN, Game, RED};
use crate::support::assert_mentions;

fn hand_and_gun() -> Game {
    let game = Game::new();
    game.model("hand.md3", Cube { surface: "", tags: &[("tag_weapon", [5.0, 0.0, 0.0])], ..CUBE });
    game.model("gun.md3", Cube { shader: "a", ..CUBE }).image("a.tga", GREEN);
    game
}

#[test]
fn tags_only() {
    let game = hand_and_gun();
    assert_mentions(
        &game.0.exits(0, "render game/hand.md3 --size 64x64 --out o.png").1,
        &["nothing to draw"],
    );
    game.assert_colors("hand.md3 --attach tag_weapon=gun.md3", "G");
    let glb = game.export("hand.md3 --attach tag_weapon=gun.md3");
    let nodes = glb["nodes"].as_array().unwrap();
    let tag = nodes.iter().find(|node| node["name"] == "tag_weapon").unwrap();
    assert_eq!(nodes[tag["children"][0].as_u64().unwrap() as usize]["name"], "gun");
}

#[test]
fn a_flag_that_cannot_apply_is_an_error() {
    let game = hand_and_gun();
    for (code, arguments, cause) in [
        (1, "render hand.md3 --weapon gun.md3 --out o.png", "--attach"),
        (1, "render hand.md3 --attach tag_wepon=gun.md3 --out o.png", "did you mean `tag_weapon`"),
        (1, "render gun.md3 --attach tag_weapon=gun.md3 --out o.png", "it has none"),
        (2, "render hand.md3 --attach gun.md3 --out o.png", "TAG=MODEL"),
        (1, "render gun.md3/red --out o.png", "no skin `red`"),
        (1, "render gun.md3 --texture powerups/quod --out o.png", "no material of that name"),
        (1, "export gun.md3 --animation walk --out o.glb", "no named animations"),
        (1, "export gun.md3 --whole-body --out o.glb", "--whole-body"),
        (1, "export vanguard --animation LEGS_RUN --legs 3 --out o.glb", "give one"),
        (
            1,
            "export vanguard --pose --clip LEGS_RUN --clip LEGS_WALK --out o.glb",
            "LEGS_RUN and --animation LEGS_WALK",
        ),
        (1, "render vanguard --legs 3 --animation LEGS_RUN --out o.png", "--legs 3 and --animation LEGS_RUN"),
        (1, "render vanguard --animation TORSO_ATTACK --animation BOTH_DEATH1 --out o.png", "give one"),
        (1, "render vanguard --frame 1 --animation BOTH_DEATH1 --out o.png", "give one"),
        (1, "info vanguard --frame 1 --legs 2 --torso 3", "--frame 1 and --legs 2"),
        (1, "info gun.md3 --torso 3", "use --frame"),
        (1, "render vanguard --flash --out o.png", "no muzzle flash"),
        (2, "render vanguard --lod 3 --out o.png", "--lod"),
        (2, "export vanguard --pose --whole-body --out o.glb", "one pose has none"),
        (2, "export gun.md3 --texture a --out o.md3", "--texture"),
        (2, "export gun.md3 --metres --out o.md3", "--metres"),
    ] {
        assert_mentions(&game.0.exits(code, &format!("{arguments} --assets game")).1, &[cause]);
        assert!(!["o.png", "o.glb", "o.md3"].iter().any(|name| game.0.path(name).exists()), "{arguments}");
    }
    assert_mentions(&game.0.exits(0, "render vanguard --lod 1 --size 32x32 --out o.png").1, &["no simpler"]);
}

#[test]
fn texture_takes_a_material_and_image_alpha_cuts_holes() {
    let game = hand_and_gun();
    game.image("b.tga", BLUE).put("scripts/a.shader", "powerups/shell\n{\n{\nmap b.tga\n}\n}\n");
    game.assert_colors("gun.md3 --texture powerups/shell", "B");
    assert_eq!(game.colors("vanguard --assets game --texture powerups/shell"), "B");

    let fur = RgbaImage::from_fn(8, 8, |x, _| image::Rgba([200, 0, 0, if x < 4 { 0 } else { 255 }]));
    fur.save(game.0.path("game/a.tga")).unwrap();
    let solid = |flags: &str| {
        game.picture(&format!("game/gun.md3 --angle 0 {flags}"))
            .pixels()
            .filter(|pixel| pixel[3] > 128)
            .count()
    };
    assert!((0.4..0.6).contains(&(solid("--image-alpha") as f32 / solid("") as f32)));
    assert_eq!(game.export("gun.md3 --image-alpha")["materials"][0]["alphaMode"], "MASK");
}

#[test]
fn export_flags_reach_the_file() {
    let game = Game::with_ada();
    let still = game.export("ada --pose --animation LEGS_RUN --metres --face-z");
    let tag = still["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "tag_weapon").unwrap();
    assert_eq!(
        (&tag["translation"], &still["animations"]),
        (&json!([0.0, 9.0 / 32.0, 12.0 / 32.0]), &Value::Null)
    );
    let channels = |flags| game.export(flags)["animations"][0]["channels"].as_array().unwrap().len();
    assert!(channels("ada --animation LEGS_RUN --whole-body") > channels("ada --animation LEGS_RUN"));
}

/// The pixels that are plainly green in each half of the arena, seen from the south.
fn green_in_halves(game: &Game, actors: &str, flags: &str) -> [usize; 2] {
    let camera = "camera = { eye = [0, -260, 60], target = [0, 0, 20] }";
    game.put("scene.toml", format!("version = 1\nbounds = \"off\"\n{camera}\n{actors}"));
    game.0.exits(0, &format!("simulate game/scene.toml --ticks 1 --size 320x200 --screenshot o.png {flags}"));
    let mut counts = [0; 2];
    for (x, _, &image::Rgba([red, green, blue, _])) in game.0.image("o.png").enumerate_pixels() {
        counts[usize::from(x >= 160)] += usize::from(green > 70 && red.max(blue) < green / 3);
    }
    counts
}

#[test]
fn the_arena_draws_a_barrel() {
    let game = Game::new();
    game.image("green.png", GREEN).image("red.png", RED);
    game.model("tank.md3", Cube { shader: "red.png", tags: &[("tag_barrel", [0.0, 40.0, 0.0])], ..CUBE });
    game.model("tank_barrel.md3", Cube { shader: "green.png", ..CUBE });
    let [left, right] = green_in_halves(&game, "[[actor]]\nmodel = \"tank.md3\"\nfacing = 270", "");
    assert!(left == 0 && right > 50, "{left} {right}");
}

#[test]
fn texture_dresses_only_the_player() {
    let game = Game::new();
    game.image("green.png", GREEN);
    let actors = "[[actor]]\ncontrol = \"player\"\nposition = [-60, 0]\n[[actor]]\nposition = [60, 0]";
    let [left, right] = green_in_halves(&game, actors, "--texture game/green.png");
    assert!(left > 50 && right == 0, "{left} {right}");
}
