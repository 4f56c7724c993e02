//! The model in view, and the rule for when a reload may replace it.

use std::collections::BTreeMap;

use md3::check::{Finding, check_asset};
use md3::material::{Material, Source};

use crate::content::{Assets, Choice, Painter, Subject};
use crate::error::{Error, Result};

pub(super) struct Document {
    pub choice: Choice,
    pub subject: Subject,
    pub findings: Vec<Finding>,
    broken_images: Vec<String>,
}

impl Document {
    pub fn load(choice: Choice, assets: &Assets) -> Result<Self> {
        let painter = Painter::new(&assets.files);
        let subject = Subject::load(&choice, assets, &painter)?;
        let mut findings = check_asset(&subject.asset);
        findings.sort_by_key(|finding| finding.severity);
        Ok(Self { choice, subject, findings, broken_images: painter.broken_images() })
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
                return Err(Error::new(warning));
            }
        }
        let lost_script = |(key, old): (&_, &&Material)| {
            let lost = new.materials().get(key).is_some_and(|new| new.name == old.name && !is_script(new));
            is_script(old) && lost
        };
        let broken_script =
            new.findings.iter().find(|f| f.code == md3::Code::BadScript && !self.findings.contains(f));
        match broken_script.filter(|_| before.iter().any(lost_script)) {
            Some(finding) => Err(Error::new(finding)),
            None => Ok(new),
        }
    }

    /// By piece and surface name.
    fn materials(&self) -> BTreeMap<(&'static str, &str), &Material> {
        let mut materials = BTreeMap::new();
        for placed in self.subject.placed(self.subject.rest(), true) {
            for (surface, paint) in
                placed.piece.geometry.lods[0].surfaces().iter().zip(&placed.piece.paints[0])
            {
                materials.extend(
                    paint.material.as_ref().map(|material| ((placed.name, surface.name()), material)),
                );
            }
        }
        materials
    }
}

fn is_script(material: &Material) -> bool {
    matches!(material.source, Source::Script { .. })
}
