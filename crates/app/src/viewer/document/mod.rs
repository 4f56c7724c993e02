//! The model in view, where it comes from, and the rule for when a reload may replace it.

mod mounts;
mod recent;

use std::collections::BTreeMap;
use std::sync::Arc;

use md3::check::{Finding, check_asset, check_paths};
use md3::disk;
use md3::material::Material;
use md3::{Asset, Code, PieceKind};
use md3_wgpu::Warning;
pub(super) use mounts::Mounts;
pub(super) use recent::{Recent, RecentFile};

use super::preview::ListedSurface;
use crate::content::{Assets, Choice, DEFAULT_WEAPON, NO_WEAPON, Subject};
use crate::platform::clock::{self, SystemTime};
use crate::platform::error::{Error, Result};
use crate::platform::files;

/// The findings that a half-written script or skin file gets.
const TEXT_FAULTS: [Code; 4] = [Code::BadScript, Code::ScriptSyntax, Code::BadSkin, Code::SkinSyntax];

#[derive(Clone)]
pub(super) struct Document {
    /// The model, which a job that exports it shares.
    pub subject: Arc<Subject>,
    /// What `check` finds in the model, its weapon and its scripts, with the gravest first.
    pub findings: Vec<Finding>,
    /// When the reading of its files began.
    pub read_since: SystemTime,
}

impl Document {
    /// A player that would have no weapon holds the arena's, as its animations expect one.
    pub fn load(choice: Choice, assets: &Assets) -> Result<Self> {
        let read_since = clock::now();
        let choice = Choice { fallback_weapon: Some(DEFAULT_WEAPON), ..choice };
        let subject = Subject::load(&choice, assets)?;
        let mut findings = check_asset(&subject.asset);
        findings.extend(script_faults(&subject, assets));
        findings.extend(weapon_faults(&subject));
        // A script's fault may have been found twice: in the script, and through the model.
        findings.sort_by(|a, b| (a.rank(), &a.file, &a.message).cmp(&(b.rank(), &b.file, &b.message)));
        findings.dedup_by(|a, b| a.file == b.file && a.message == b.message);
        Ok(Self { subject: Arc::new(subject), findings, read_since })
    }

    /// What the user asked for.
    pub fn choice(&self) -> &Choice {
        &self.subject.choice
    }

    /// Loads the same choice again.
    ///
    /// # Errors
    /// A model opens in spite of a bad image, skin or script. But a save that breaks one that worked is most likely
    /// half-written or a slip, so that fails here too.
    pub fn reloaded(&self, assets: &Assets) -> Result<Self> {
        let new = Self::load(self.choice().clone(), assets)?;
        let fault = self
            .newly_broken_image(&new)
            .or_else(|| self.newly_broken_material(&new))
            .or_else(|| self.new_text_fault(&new, assets));
        match fault {
            Some(error) => Err(error),
            None => Ok(new),
        }
    }

    fn newly_broken_image(&self, new: &Self) -> Option<Error> {
        let known = self.broken_images();
        new.broken_images().into_iter().find(|error| !known.contains(error)).map(Error::new)
    }

    /// The error of each image that cannot be read.
    fn broken_images(&self) -> Vec<String> {
        let mut warnings = self.subject.drawable().warnings();
        warnings.retain(|warning| matches!(warning, Warning::Image(_)));
        warnings.iter().map(Warning::to_string).collect()
    }

    fn newly_broken_material(&self, new: &Self) -> Option<Error> {
        let old_materials = self.materials();
        let was_whole = |key| old_materials.get(&key).is_some_and(|old| old.warnings.is_empty());
        let once_whole = new.materials().into_iter().filter(|(key, _)| was_whole(*key));
        let warning = once_whole.filter_map(|(_, material)| material.warnings.first()).next()?;
        // A finding of the same cause is the better message, since it has the file and the line that name the material.
        let cause = warning.message().split(';').next().unwrap_or_default();
        let finding = new.findings.iter().find(|finding| finding.message.contains(cause));
        Some(finding.map_or(Error::new(warning), Error::new))
    }

    /// Each surface's material, keyed by the surface's piece and name.
    fn materials(&self) -> BTreeMap<(PieceKind, &str), &Material> {
        let figure = self.subject.drawable().figure();
        let surfaces = (0..figure.pieces().len()).flat_map(|piece| ListedSurface::all_of(figure, piece, 0));
        surfaces.map(|listed| ((listed.piece_kind, listed.surface.name()), listed.material)).collect()
    }

    fn new_text_fault(&self, new: &Self, assets: &Assets) -> Option<Error> {
        // The old model's scripts are checked too, since one that is cut short may define nothing for the new model.
        let in_old_scripts = script_faults(&self.subject, assets);
        // A known fault moves to another line as its file is edited, so faults are told apart only by their number.
        let is_new = |fault: &&Finding| {
            let count_now = count_alike(&in_old_scripts, fault).max(count_alike(&new.findings, fault));
            count_now > count_alike(&self.findings, fault)
        };
        let findings = in_old_scripts.iter().chain(&new.findings);
        findings.filter(|finding| TEXT_FAULTS.contains(&finding.code)).find(is_new).map(Error::new)
    }
}

/// How many of the findings have the same file and code as `like`.
fn count_alike(findings: &[Finding], like: &Finding) -> usize {
    findings.iter().filter(|finding| finding.file == like.file && finding.code == like.code).count()
}

/// What is wrong with the weapon that was chosen for the model.
fn weapon_faults(subject: &Subject) -> Vec<Finding> {
    let name = subject.choice.weapon.as_deref().filter(|name| !name.eq_ignore_ascii_case(NO_WEAPON));
    let weapon = name.and_then(|name| Asset::open(subject.asset.files(), name).ok());
    weapon.as_ref().map(check_asset).unwrap_or_default()
}

/// What is wrong anywhere in the loose scripts that the model's materials come from.
fn script_faults(subject: &Subject, assets: &Assets) -> Vec<Finding> {
    let mut scripts = subject.sources();
    scripts.retain(|source| files::extension(source) == "shader" && disk::is_file(source));
    scripts.sort();
    scripts.dedup();
    let mut findings = check_paths(&assets.files, &scripts, |_| {});
    findings.retain(|finding| TEXT_FAULTS.contains(&finding.code));
    findings
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use md3::Animation;
    use md3::material::Source;

    use super::*;

    #[test]
    fn good_saves_are_taken_and_broken_ones_refused() {
        let game = tempfile::tempdir().unwrap();
        let player = game.path().join("models/players/ada");
        fs::create_dir_all(&player).unwrap();
        fs::create_dir(game.path().join("scripts")).unwrap();
        let wisp = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models/players/wisp");
        for file in wisp.read_dir().unwrap().map(Result::unwrap) {
            fs::copy(file.path(), player.join(file.file_name())).unwrap();
        }
        let assets = Assets::open(&[]).unwrap();
        let choice = Choice { model: player.to_str().unwrap().into(), ..Choice::default() };
        let document = Document::load(choice, &assets).unwrap();
        let save = |document: &Document, name: &str, text: &str| {
            fs::write(player.join(name), text).unwrap();
            document.reloaded(&assets).map_err(|error| error.to_string())
        };

        let error = save(&document, "head_default.skin", "h_head,shiny").err().unwrap();
        assert!(error.contains("head_default.skin") && error.contains("shiny"), "{error}");
        let script = "../../../scripts/ada.shader";
        let document = save(&document, script, "shiny\n{\n{\nmap $whiteimage\n}\n}\n").unwrap();
        assert!(matches!(
            document.materials()[&(PieceKind::Part(md3::Part::Head), "h_head")].source,
            Source::Script { .. }
        ));
        assert!(document.subject.sources().iter().any(|source| source.ends_with("ada.shader")));

        let document = save(&document, "animation.cfg", &"0 1 0 7\n".repeat(25)).unwrap();
        assert_eq!(document.subject.asset.player().unwrap().config().clip(Animation::LegsRun).fps, 7.0);
        assert!(save(&document, script, "shiny\n{\n{\nmap $whitei").is_err());
        let error = save(&document, "animation.cfg", "0 1 0 7\n0 1").err().unwrap();
        assert!(error.contains("animation.cfg"), "{error}");
    }
}
