use arena::{CharacterId, Input, ModelSource, Rig, Run, Scene};

/// Every actor is the same unarmed player.
struct OneModel(Rig);

impl ModelSource for OneModel {
    fn character(&mut self, _model: Option<&str>, _weapon: Option<&str>) -> Result<(CharacterId, Rig), String> {
        Ok((CharacterId(0), self.0.clone()))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sarge = md3::Player::load(&md3::GameFiles::open("baseoa")?, "sarge")?;
    let mut models = OneModel(Rig::new(&sarge, None));
    let scene = Scene::parse("version = 1\nbots = 50\n[[actor]]\ncontrol = 'player'", "example")?;
    let mut run = Run::new(scene, &mut models)?;
    for _ in 0..arena::TICK_RATE {
        run.step(Input::RIGHT, &mut models)?;
    }
    let sim = run.sim();
    println!("{} actors are hit, and the state's hash is {:016x}", sim.hit_count(), sim.hash());
    for actor in sim.actors() {
        // An `md3::Pose`, ready for `md3-wgpu` or any other renderer.
        println!("{}", sim.pose(actor, 1.0).origin());
    }
    Ok(())
}
