//! A figure made ready to draw.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use md3::glam::Vec3;
use md3::{Animation, Bounds, Figure, Model, PieceKind};

use crate::lod::{Level, Lods};
use crate::{Mesh, Speck, View, Warning};

/// Of a player seen from afar.
const SHOULDER_WIDTH: f32 = 16.0;

/// A player or a model with its images, ready to be added to [`Instances`](crate::Instances) in any pose. A
/// [`Loader`](crate::Loader) makes it.
#[derive(Clone)]
pub struct Drawable {
    figure: Figure,
    /// For each of the figure's pieces.
    pub(crate) pieces: Vec<Arc<Lods>>,
    /// With its origin at zero.
    speck: Speck,
    radius: f32,
}

impl Drawable {
    pub(crate) fn new(figure: Figure, pieces: Vec<Arc<Lods>>) -> Self {
        let player = figure.player();
        let [legs, torso] = [Animation::LegsIdle, Animation::TorsoStand]
            .map(|animation| player.config().clip(animation).at(0.0));
        let pose = player.pose_at(legs, torso);
        // A hand or a car's chassis may be nothing but tags for its attachments.
        let attached =
            figure.place(&pose).filter(|placed| matches!(placed.piece.kind, PieceKind::Attachment(_)));
        let attached = attached.filter_map(|placed| {
            let surfaces = placed.piece.lods[0].surfaces().iter();
            let positions = surfaces.flat_map(|surface| surface.iter_positions(placed.frames));
            Bounds::of(positions.map(|position| placed.transform.transform_point3(position)))
        });
        let at_rest = attached.chain(pose.bounds()).reduce(Bounds::union);
        let Bounds { min, max } = at_rest.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        let (floor, width) = match figure.pieces()[0].kind {
            PieceKind::Model => (min.z, (max - min).truncate().max_element()),
            _ => (-player.origin_height(), SHOULDER_WIDTH),
        };
        let height = at_rest.map_or(1.0, |bounds| (max.z - floor).max(bounds.size().max_element()));

        let color = |piece: usize| pieces.get(piece)?.mesh(Level::FULL).0.average_color();
        let (legs, torso) = (color(0), color(1));
        let [lower, upper] =
            [legs.or(torso), torso.or(legs)].map(|color| vivid(color.unwrap_or(Vec3::splat(150.0))));
        let speck = Speck { feet: Vec3::Z * floor, width, height, lower, upper };
        Self { radius: greatest_radius(&figure, &pieces), figure, pieces, speck }
    }

    /// What it was loaded from. Pose its [`player`](Figure::player).
    #[inline]
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    /// From the floor to its top when it stands, or its width if that is more. Its size on screen is judged by this.
    #[inline]
    pub fn height(&self) -> f32 {
        self.speck.height
    }

    /// Nothing of it is ever drawn farther than this from its origin, in any pose.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether, with its origin there, it is too small on screen for any mesh. In a great crowd, ask this first
    /// and [add a speck](crate::Instances::add_speck), to save working out the pose.
    #[inline]
    pub fn is_speck(&self, view: &View, origin: Vec3) -> bool {
        self.level(view, origin, 1.0).is_none()
    }

    /// How it looks from afar, with its origin there.
    #[inline]
    pub fn speck(&self, origin: Vec3) -> Speck {
        self.scaled_speck(origin, 1.0)
    }

    #[inline]
    pub(crate) fn scaled_speck(&self, origin: Vec3, scale: f32) -> Speck {
        let Speck { feet, width, height, .. } = self.speck;
        Speck { feet: origin + feet * scale, width: width * scale, height: height * scale, ..self.speck }
    }

    #[inline]
    pub(crate) fn level(&self, view: &View, origin: Vec3, scale: f32) -> Option<Level> {
        let Speck { feet, height, .. } = self.scaled_speck(origin, scale);
        Level::at_height(height * view.pixels_per_unit(feet + Vec3::Z * height / 2.0))
    }

    /// A new mesh of one of the figure's [pieces](Figure::pieces), from one of its files as stored, with only
    /// the surfaces that are `shown`. `None` if there is no such piece or file. It is for tools, which choose
    /// these for themselves; keep it from frame to frame.
    pub fn mesh(&self, piece: usize, lod: usize, shown: impl Fn(usize) -> bool) -> Option<Mesh> {
        self.pieces.get(piece)?.stored_mesh(lod, shown)
    }

    /// What is wrong with its materials and images, each once.
    pub fn warnings(&self) -> Vec<Warning> {
        // The simpler files would only repeat these, and an empty surface shows nothing.
        let pieces = self.figure.pieces().iter();
        let surfaces = pieces.flat_map(|piece| piece.lods[0].surfaces().iter().zip(&piece.materials[0]));
        let shown = surfaces.filter(|(surface, _)| !surface.triangles().is_empty());
        let of_materials = shown.flat_map(|(_, material)| &material.warnings).cloned().map(Warning::Material);
        let materials = self.pieces.iter().flat_map(|piece| piece.materials.iter().flatten());
        let mut given = HashSet::new();
        (of_materials.chain(materials.flat_map(|material| material.image_warnings())))
            .filter(|warning| given.insert(warning.to_string()))
            .collect()
    }
}

impl fmt::Debug for Drawable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drawable")
            .field("height", &self.height())
            .field("radius", &self.radius)
            .finish_non_exhaustive()
    }
}

/// An average is muddy, and a speck of it would be lost on the floor.
fn vivid(color: Vec3) -> [u8; 4] {
    let saturated = Vec3::splat(color.element_sum() / 3.0).lerp(color, 1.6).max(Vec3::ZERO);
    let brightened = saturated * (215.0 / saturated.max_element().max(1.0)).min(1.8);
    brightened.extend(255.0).to_array().map(|channel| channel as u8)
}

/// Adds up the farthest tags along the chain to each piece, so it holds however the joints turn.
fn greatest_radius(figure: &Figure, pieces: &[Arc<Lods>]) -> f32 {
    let mut origins: Vec<f32> = Vec::new();
    for piece in figure.pieces() {
        origins.push(piece.hanger.as_ref().map_or(0.0, |hanger| {
            let parent = &figure.pieces()[hanger.parent].lods[0];
            origins[hanger.parent] + farthest_tag(parent, &hanger.tag) + hanger.offset.length()
        }));
    }
    origins.iter().zip(pieces).map(|(origin, lods)| origin + lods.greatest_radius()).fold(0.0, f32::max)
}

fn farthest_tag(model: &Model, tag: &str) -> f32 {
    let tags = (0..model.frame_count() as u32).filter_map(|frame| model.tag(tag, frame));
    tags.map(|tag| tag.translation.length()).fold(0.0, f32::max)
}
