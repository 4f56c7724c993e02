use md3::glam::{Vec2, Vec3};
use md3::{Angle, Figure, GameFiles, Locomotion, Materials, Model, Motion, Player};

fn main() -> Result<(), md3::Error> {
    // One file: 0.6 of frame 2 plus 0.4 of frame 3.
    let model = Model::open("flag.md3")?;
    let positions = model.surfaces()[0].positions(2.4);
    println!("{} vertices, inside {:?}", positions.len(), model.bounds(2.4));

    // A player from a game folder, who has run along +Y for a quarter of a second while aiming along +X.
    let files = GameFiles::open("baseoa")?;
    let sarge = Player::load(&files, "sarge/red")?;
    let (mut animator, mut locomotion) = (sarge.animator(), Locomotion::new(Angle::ZERO));
    let motion = Motion::new(Vec2::new(0.0, 320.0), Angle::ZERO);
    locomotion.animate(&mut animator, &motion, 0.25);
    let pose = locomotion.pose(&sarge, &animator, &motion).standing_at(Vec3::new(0.0, 80.0, 0.0));
    println!("he covers {:?}", pose.footprint());

    for draw in Figure::new(&Materials::new(&files), &files, &sarge).draw_list(&pose) {
        let first = draw.transform.transform_point3(draw.surface.positions(draw.frames)[0]);
        println!("{} starts at {first} and wears {}", draw.surface.name(), draw.material.source);
    }
    Ok(())
}
