//! From a scene to the files of a game folder, in one of three ways:
//!
//! - [`exported`]: a player that `md3` exported keeps its parts, tags and frames.
//! - [`player`]: a biped is cut into a player.
//! - [`single`]: anything else becomes one MD3.

mod exported;
mod geometry;
mod job;
mod options;
mod player;
mod player_folder;
mod report;
mod row_frames;
mod single;

pub use self::job::Job;
use self::job::THE_RECIPE;
pub use self::options::Options;
pub use self::report::{Guess, Progress, Topic};
use crate::error::{Result, invalid};
use crate::layout::{Files, Layout};
use crate::recipe::Kind;
use crate::rig::props::{self, Prop};
use crate::rig::{NotABiped, Rig};
use crate::scene::Triangle;

pub struct Converted {
    pub kind: Kind,
    pub layout: Layout,
    pub files: Files,
}

/// What is left of a scene without its props.
struct Body {
    triangles: Vec<Triangle>,
    rig: std::result::Result<Rig, NotABiped>,
}

/// Decides what to make, and makes it. `name` is fit for the game.
pub fn convert(job: &mut Job<'_>, name: &str, options: &Options) -> Result<Converted> {
    let scene = job.scene;
    if scene.triangles.is_empty() {
        let advice =
            if scene.clips.is_empty() { "" } else { "; name the model's file first, and this one after it" };
        return Err(invalid(format!("has no triangles{advice}")));
    }
    let wanted = options.kind.or(job.recipe.kind);
    let as_player = |layout: Layout, files: Files| Ok(Converted { kind: Kind::Player, layout, files });
    if wanted != Some(Kind::Model)
        && let Some(tags) = exported::PlayerTags::find(scene)
    {
        let layout = Layout::of_player(name);
        let files = exported::build_player(job, &tags, &layout)?;
        return as_player(layout, files);
    }

    job.progress("finding the bones", 0.08);
    let Body { triangles, rig } = find_body(job, wanted)?;
    let why_single = match (&rig, wanted) {
        (Ok(rig), None | Some(Kind::Player)) => {
            let layout = Layout::of_player(name);
            let files = player::build(job, rig, &triangles, &layout)?;
            return as_player(layout, files);
        }
        (Err(fault), Some(Kind::Player)) => {
            let advice = "name its thighs and upper arms under [bones] in a recipe";
            return Err(invalid(format!("cannot be a player: {fault}; {advice}")));
        }
        (Err(fault), _) => fault.to_string(),
        (Ok(_), Some(Kind::Model)) => "that was asked for".into(),
    };
    job.note(Topic::Figure, "kind", "a single model", &why_single);
    let layout = Layout::of_model(name, options.folder.as_deref(), options.file_name.as_deref())?;
    let files = single::build(job, rig.as_ref().ok(), &triangles, &layout)?;
    Ok(Converted { kind: Kind::Model, layout, files })
}

/// Finds the biped, if there is one, and leaves out its props.
fn find_body(job: &mut Job<'_>, wanted: Option<Kind>) -> Result<Body> {
    let scene = job.scene;
    let mut hints = job.recipe.hints(scene)?;
    hints.is_biped |= wanted == Some(Kind::Player);
    let without = |nodes: &[usize]| {
        let triangles = props::triangles_without(scene, nodes);
        let rig =
            if scene.is_export { Err(NotABiped::Exported) } else { Rig::find(scene, &triangles, &hints) };
        Body { triangles, rig }
    };
    let left_out: Vec<Prop> = match job.recipe.left_out(scene)? {
        Some(nodes) => nodes.into_iter().map(|node| Prop { node, reason: THE_RECIPE }).collect(),
        // Props spoil the measurements that find the bones, and only the bones can tell which things are props.
        None => match without(&props::suspects(scene)).rig.or_else(|_| without(&[]).rig) {
            Ok(rig) => props::find(scene, &rig),
            Err(_) => Vec::new(),
        },
    };
    let nodes: Vec<usize> = left_out.iter().map(|prop| prop.node).collect();
    let body = without(&nodes);
    if body.triangles.is_empty() {
        return Err(job.recipe.blame(invalid("leave_out: leaves no triangles")));
    }

    if let Ok(rig) = &body.rig {
        job.note_axes(rig.up, rig.forward, rig.facing_evidence);
        job.saved.height = Some(job.recipe.height());
    }
    for Prop { node, reason } in left_out {
        job.note(Topic::LeftOut, &scene.nodes[node].label, "", reason);
    }
    job.saved.leave_out = Some(nodes.iter().map(|&node| scene.nodes[node].label.clone()).collect());
    Ok(body)
}
