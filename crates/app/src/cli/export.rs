//! `export`: a model as glTF, or as a repaired MD3.

use std::path::PathBuf;

use super::flags::{AssetFlags, MODEL_HELP, OutfitFlags};
use super::{Failure, Outcome};
use crate::content::NO_WEAPON;
use crate::error::Error;
use crate::files::{self, OutputFile};
use crate::terminal;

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
}

impl Command {
    pub fn run(self) -> Outcome {
        let format = files::extension(&self.out);
        if format != "glb" && format != "md3" {
            return Err(Failure::Usage(format!("{}: --out must end in .glb or .md3", self.out.display())));
        }
        let repairs = [(self.recompute_normals, "--recompute-normals"), (self.fix_winding, "--fix-winding")];
        if let Some((_, flag)) = repairs.iter().find(|(given, _)| *given && format != "md3") {
            return Err(Failure::Usage(format!("{flag} repairs an MD3, so --out must end in .md3")));
        }
        let choice = self.outfit.on(&self.model);
        let (asset, _) = choice.open(&self.assets.open()?)?;
        let if_input = (!self.overwrite).then_some("name another file, or add --overwrite");
        let file = OutputFile::open_with(&self.out, if_input)?;
        if format == "glb" {
            let name = choice.weapon.as_deref().filter(|name| !name.eq_ignore_ascii_case(NO_WEAPON));
            let weapon = name.map(|name| md3::Asset::open(asset.files(), name)).transpose()?;
            let export = md3::gltf::export(&asset, weapon.as_ref())?;
            export.warnings.iter().for_each(terminal::warn);
            return Ok(file.write(&export.glb)?);
        }
        let Some(model) = asset.lods().first() else {
            let (name, folder) = (&self.model, asset.folder());
            let example = if folder.is_empty() { "lower.md3".into() } else { format!("{folder}/lower.md3") };
            return Err(Error::new(format!(
                "{name}: a player is three MD3 files; export them one by one, such as {example}"
            ))
            .into());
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
        Ok(file.write(
            &if self.recompute_normals { model.with_recomputed_normals() } else { model }.to_bytes(),
        )?)
    }
}
