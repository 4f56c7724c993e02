//! `export`: a model as glTF, or as a repaired MD3.

use std::path::PathBuf;

use md3::Asset;

use super::flags::{AssetFlags, FrameFlags, MODEL_HELP, OutfitFlags, first_given};
use super::{Failure, Outcome};
use crate::platform::error::{Error, Result};
use crate::platform::files;
use crate::platform::output::{Kind, Output, Replace};
use crate::platform::terminal;

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = MODEL_HELP)]
    model: String,
    /// X.glb for one self-contained glTF file, or X.md3 for the model with correct stored bounds
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Replace the stored normals with ones made from the faces
    #[arg(long)]
    recompute_normals: bool,
    /// Turn round the surfaces whose faces are wound backwards
    #[arg(long, visible_alias = "flip-winding")]
    fix_winding: bool,
    /// Allow --out to be the file that is read
    #[arg(long, visible_alias = "force")]
    overwrite: bool,
    #[command(flatten)]
    outfit: OutfitFlags,
    #[command(flatten)]
    assets: AssetFlags,
    #[command(flatten)]
    gltf: GltfFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "glTF")]
struct GltfFlags {
    /// Face +Z, which is glTF's own front, and not +X
    #[arg(long)]
    face_z: bool,
    /// Scale to metres, at 32 units to one, so that a player is 1.75 m tall
    #[arg(long, visible_alias = "meters")]
    metres: bool,
    /// Write only this clip; repeat it for more
    #[arg(long, visible_alias = "clip", value_name = "NAME")]
    animation: Vec<String>,
    /// Have each of a player's clips drive both legs and torso, for programs that play one at a time
    #[arg(long)]
    whole_body: bool,
    /// Write one still pose: standing, the start of --animation, or that of --frame, --legs and --torso
    #[arg(long)]
    pose: bool,
    #[command(flatten)]
    frames: FrameFlags,
}

impl GltfFlags {
    fn has_frames(&self) -> bool {
        self.frames.are_given().contains(&true)
    }

    fn first_given(&self) -> Option<&'static str> {
        first_given(&[
            (self.face_z, "--face-z"),
            (self.metres, "--metres"),
            (!self.animation.is_empty(), "--animation"),
            (self.whole_body, "--whole-body"),
            (self.pose, "--pose"),
            (self.has_frames(), "a frame"),
        ])
    }

    fn options(&self, asset: &Asset) -> Result<md3::gltf::Options> {
        if self.whole_body && asset.player().is_none() {
            let cause = "is one model, so each clip moves all of it already; leave out --whole-body";
            return Err(Error::new(format!("{}: {cause}", asset.name())));
        }
        let mut options = md3::gltf::Options::default();
        (options.face_z, options.metres, options.whole_body) = (self.face_z, self.metres, self.whole_body);
        if !self.pose && !self.has_frames() {
            options.clips.clone_from(&self.animation);
            return Ok(options);
        }
        let mut frames = self.frames.of(asset)?;
        for name in &self.animation {
            let named = asset.clip(name)?;
            let moved = [named.moves_legs, named.moves_torso].into_iter().zip(self.frames.are_given());
            for (frames, (_, is_given)) in frames.iter_mut().zip(moved).filter(|(_, (moves, _))| *moves) {
                if is_given {
                    return Err(Error::new(format!(
                        "--animation {name} and a frame both set the pose; give one"
                    )));
                }
                *frames = named.clip.at(0.0);
            }
        }
        options.pose = Some(frames);
        Ok(options)
    }
}

impl Command {
    pub fn run(self) -> Outcome {
        let is_glb = self.check_flags().map_err(Failure::Usage)?;
        let models = self.outfit.on(&self.model).open(&self.assets.open()?)?;
        let kind = if is_glb { Kind::GLB } else { Kind::MD3 };
        let replace =
            if self.overwrite { Replace::Anything { input: Some(kind) } } else { Replace::Older(kind) };
        let mut file = Output::open(&self.out, replace)?;
        let bytes = if is_glb {
            models.export(&self.gltf.options(&models.asset)?)?.glb
        } else {
            self.repaired(&models.asset)?
        };
        Ok(file.write(&bytes)?)
    }

    /// Whether the format is glTF, if every flag applies to the format.
    fn check_flags(&self) -> Result<bool, String> {
        let repairs = [(self.recompute_normals, "--recompute-normals"), (self.fix_winding, "--fix-winding")];
        match &*files::extension(&self.out) {
            "glb" if let Some(flag) = first_given(&repairs) => {
                Err(format!("{flag} repairs an MD3, so --out must end in .md3"))
            }
            "glb" if self.gltf.whole_body && (self.gltf.pose || self.gltf.has_frames()) => {
                Err("--whole-body is for clips, and one pose has none".into())
            }
            "glb" => Ok(true),
            "md3" if let Some(flag) = self.outfit.first_given().or(self.gltf.first_given()) => {
                Err(format!("{flag} cannot be written into an MD3, so --out must end in .glb"))
            }
            "md3" => Ok(false),
            _ => Err(format!("{}: --out must end in .glb or .md3", self.out.display())),
        }
    }

    fn repaired(&self, asset: &Asset) -> Result<Vec<u8>> {
        let Some(model) = Some(asset.assembly().root().model()).filter(|_| asset.player().is_none()) else {
            let (name, folder) = (&self.model, asset.folder());
            let example = if folder.is_empty() { "lower.md3".into() } else { format!("{folder}/lower.md3") };
            return Err(Error::new(format!(
                "{name}: a player is three MD3 files; export them one by one, such as {example}"
            )));
        };
        let is_backwards = model.surfaces().iter().any(md3::Surface::is_wound_backwards);
        match (self.fix_winding, is_backwards) {
            (true, false) => terminal::warn(format_args!("{}: no surface is wound backwards", self.model)),
            (false, true) => terminal::warn(format_args!(
                "{}: some faces are wound backwards; --fix-winding turns them round",
                self.model
            )),
            _ => {}
        }
        let model = model.with_fitted_bounds();
        let model = if self.fix_winding { model.with_fixed_winding() } else { model };
        Ok(if self.recompute_normals { model.with_recomputed_normals() } else { model }.to_bytes())
    }
}
