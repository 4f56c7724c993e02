//! The model in view, and the rule for when a reload may replace it.

use std::collections::BTreeMap;

use md3::check::{Finding, check_asset, check_paths};
use md3::material::Material;
use md3::{Asset, Code, PieceKind};
use md3_wgpu::Warning;

use crate::content::{Assets, Choice, NO_WEAPON, Subject};
use crate::platform::error::{Error, Result};
use crate::platform::files;

const TEXT_FAULTS: [Code; 4] = [Code::BadScript, Code::ScriptSyntax, Code::BadSkin, Code::SkinSyntax];

pub(super) struct Document {
    pub choice: Choice,
    pub subject: Subject,
    pub findings: Vec<Finding>,
    broken_images: Vec<String>,
}

impl Document {
    pub fn load(choice: Choice, assets: &Assets) -> Result<Self> {
        let subject = Subject::load(&choice, assets)?;
        let mut findings = check_asset(&subject.asset);
        findings.extend(script_faults(&subject, assets));
        findings.extend(weapon_faults(&choice, &subject));
        // `check` files a script's faults under the script, and `check_asset` under the model.
        findings.sort_by(|a, b| (a.rank(), &a.file, &a.message).cmp(&(b.rank(), &b.file, &b.message)));
        findings.dedup_by(|a, b| (&a.file, &a.message) == (&b.file, &b.message));
        let warnings = subject.drawable.warnings().into_iter();
        let broken = warnings.filter(|warning| matches!(warning, Warning::Image(_)));
        Ok(Self { choice, subject, findings, broken_images: broken.map(|error| error.to_string()).collect() })
    }

    /// Loads the same choice again. A model opens in spite of a bad image, skin or script, but a save that
    /// breaks one that worked is most likely half-written or a slip, so it fails here.
    pub fn reloaded(&self, assets: &Assets) -> Result<Self> {
        let new = Self::load(self.choice.clone(), assets)?;
        if let Some(error) = new.broken_images.iter().find(|error| !self.broken_images.contains(error)) {
            return Err(Error::new(error));
        }
        let before = self.materials();
        for (key, material) in new.materials() {
            let was_whole = before.get(&key).is_some_and(|old| old.warnings.is_empty());
            if let Some(warning) = material.warnings.first().filter(|_| was_whole) {
                // `check` also knows the file and the line that name the material.
                let cause = warning.message().split(';').next().unwrap_or("");
                let finding = new.findings.iter().find(|finding| finding.message.contains(cause));
                return Err(finding.map_or(Error::new(warning), Error::new));
            }
        }
        // The old model's scripts, since one that is cut short may no longer define anything for the new.
        let scripts = script_faults(&self.subject, assets);
        let text_faults =
            scripts.iter().chain(&new.findings).filter(|finding| TEXT_FAULTS.contains(&finding.code));
        // A known fault moves to another line as the file is edited, so they are counted.
        let in_file = |findings: &[Finding], like: &Finding| {
            findings.iter().filter(|finding| (&finding.file, finding.code) == (&like.file, like.code)).count()
        };
        for fault in text_faults {
            if in_file(&scripts, fault).max(in_file(&new.findings, fault)) > in_file(&self.findings, fault) {
                return Err(Error::new(fault));
            }
        }
        Ok(new)
    }

    /// By piece and surface name.
    fn materials(&self) -> BTreeMap<(PieceKind, &str), &Material> {
        let mut materials = BTreeMap::new();
        for (index, piece) in self.subject.pieces().iter().enumerate() {
            let names = piece.lods[0].surfaces().iter().map(|surface| (piece.kind, surface.name()));
            materials.extend(names.zip(self.subject.drawable.figure().materials(index, 0)));
        }
        materials
    }
}

/// What is wrong with the weapon that was chosen for it.
fn weapon_faults(choice: &Choice, subject: &Subject) -> Vec<Finding> {
    let name = choice.weapon.as_deref().filter(|name| !name.eq_ignore_ascii_case(NO_WEAPON));
    let weapon = name.and_then(|name| Asset::open(subject.asset.files(), name).ok());
    weapon.as_ref().map(check_asset).unwrap_or_default()
}

/// What is wrong anywhere in the loose scripts that the subject's materials come from.
fn script_faults(subject: &Subject, assets: &Assets) -> Vec<Finding> {
    let mut scripts = subject.sources();
    scripts.retain(|source| files::extension(source) == "shader" && source.is_file());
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
