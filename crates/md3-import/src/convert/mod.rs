//! From a scene to the files of a game folder, in one of four ways:
//!
//! - [`edited`]: an export that carries its originals gives those back, with what was edited.
//! - [`exported`]: a player that was exported without them keeps its parts, tags and frames.
//! - [`player`]: a biped is cut into a player.
//! - [`single`]: anything else becomes one MD3.

mod edited;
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

const LOST_ORIGINALS: &str = "images: `md3_originals` is gone, so frames, skins and shader names are made anew; save it \
    with its materials, and with images in their own formats (in Blender, Images: Automatic)";

pub struct Converted {
    pub kind: Kind,
    pub layout: Layout,
    pub files: Files,
    pub returned: Option<Returned>,
}

/// What is known of a model that was given back from its originals.
#[derive(Clone, Debug)]
pub struct Returned {
    /// The skin that the scene showed.
    pub skin: String,
    /// The paths of the files that only stand in for what the model's own game folder has elsewhere.
    pub stand_ins: Vec<String>,
}

impl Converted {
    fn new(kind: Kind, layout: Layout, files: Files) -> Self {
        Self { kind, layout, files, returned: None }
    }
}

/// What is left of a scene without its props.
struct Body {
    triangles: Vec<Triangle>,
    rig: std::result::Result<Rig, NotABiped>,
}

/// Decides what to make, and makes it. `name` is fit for the game.
pub fn convert(job: &mut Job<'_>, name: &str, options: &Options) -> Result<Converted> {
    let scene = job.scene;
    for unread in &scene.unread {
        job.note(Topic::LeftOut, &unread.subject, "", unread.reason);
    }
    let wanted = options.kind.or(job.recipe.kind);
    match &scene.originals {
        Some(originals) if wanted.is_none_or(|kind| kind == edited::kind_of(originals)) => {
            return edited::build(job, originals, name, options);
        }
        None if scene.has_vertex_ids() => job.warnings.push(LOST_ORIGINALS.into()),
        _ => {}
    }
    let is_only_tags =
        scene.triangles.is_empty() && scene.tags().next().is_some() && wanted != Some(Kind::Player);
    if is_only_tags {
        return single_model(job, None, &[], "it has only tags", name, options);
    }
    if scene.triangles.is_empty() {
        let advice =
            if scene.clips.is_empty() { "" } else { "; name the model's file first, and this one after it" };
        return Err(invalid(format!("has no triangles{advice}")));
    }
    let as_player = |layout: Layout, files: Files| Ok(Converted::new(Kind::Player, layout, files));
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
    single_model(job, rig.as_ref().ok(), &triangles, &why_single, name, options)
}

fn single_model(
    job: &mut Job<'_>,
    rig: Option<&Rig>,
    triangles: &[Triangle],
    reason: &str,
    name: &str,
    options: &Options,
) -> Result<Converted> {
    job.note(Topic::Figure, "kind", "a single model", reason);
    let layout = Layout::of_model(name, options.folder.as_deref(), options.file_name.as_deref())?;
    let files = single::build(job, rig, triangles, &layout)?;
    Ok(Converted::new(Kind::Model, layout, files))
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
