//! What to draw in one picture: plain data, with no GPU in it.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use md3::glam::{Affine3A, Mat4, Vec3, Vec3A};
use md3::{Blend, PieceKind, Pose};

use crate::lod::Level;
use crate::{Drawable, Mesh, View};

/// Past this many, opaque instances of one mesh are not sorted: each must be tiny.
const MOST_SORTED: usize = 256;
/// A shadow lies this far over the ground, so as to win the depth test.
const SHADOW_LIFT: f32 = 0.125;

/// The models of one picture, grouped by mesh: each group is drawn at once, however many it holds.
///
/// Keep one from frame to frame and [`clear`](Self::clear) it, and adding allocates nothing.
#[derive(Default)]
pub struct Instances {
    pub(crate) meshes: Batches,
    pub(crate) ghosts: Batches,
    pub(crate) silhouettes: Batches,
    pub(crate) shadows: Batches,
    pub(crate) specks: Vec<SpeckTexels>,
}

/// A figure only a few pixels tall: one quad that faces the camera, in two colours.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Speck {
    /// The middle of its lower edge.
    pub feet: Vec3,
    /// In units.
    pub width: f32,
    /// In units.
    pub height: f32,
    /// The colour at its feet, as sRGB and alpha. It is opaque whatever the alpha.
    pub lower: [u8; 4],
    /// The colour at its top.
    pub upper: [u8; 4],
}

impl Speck {
    #[inline]
    fn middle(&self) -> Vec3 {
        self.feet + Vec3::Z * self.height / 2.0
    }
}

impl Instances {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes them all, and keeps the memory.
    pub fn clear(&mut self) {
        self.meshes.clear();
        self.ghosts.clear();
        self.silhouettes.clear();
        self.shadows.clear();
        self.specks.clear();
    }

    /// Adds a player in a pose, with as much detail as its size on screen deserves. Pieces that are out of
    /// view are left out. Returns whether any of it was added.
    #[inline]
    pub fn add(&mut self, view: &View, drawable: &Drawable, pose: &Pose<'_>) -> bool {
        self.add_posed(view, drawable, pose, pose.origin(), 1.0, |transform| transform)
    }

    /// [`add`](Self::add) for a single model, at a fractional frame such as `2.4`. `transform` may scale it, but
    /// not mirror it. A player takes that frame for both legs and torso.
    pub fn add_model(
        &mut self,
        view: &View,
        drawable: &Drawable,
        transform: Affine3A,
        at: impl Into<Blend>,
    ) -> bool {
        let (at, axes) = (at.into(), transform.matrix3);
        let pose = drawable.figure().player().pose_at(at, at);
        let scale = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        self.add_posed(view, drawable, &pose, transform.translation.into(), scale, |piece| transform * piece)
    }

    #[inline]
    fn add_posed(
        &mut self,
        view: &View,
        drawable: &Drawable,
        pose: &Pose<'_>,
        origin: Vec3,
        scale: f32,
        to_world: impl Fn(Affine3A) -> Affine3A,
    ) -> bool {
        if !view.sees(origin, drawable.radius() * scale) {
            return false;
        }
        let Some(level) = drawable.level(view, origin, scale) else {
            self.add_speck(drawable.scaled_speck(origin, scale));
            return true;
        };
        let mut added = false;
        for placed in drawable.figure().place(pose) {
            let (lods, transform) = (&drawable.pieces[placed.index], to_world(placed.transform));
            if view.sees(transform.translation.into(), lods.radius(placed.frames) * scale) {
                self.add_mesh(lods.mesh(level), transform, placed.frames);
                added = true;
            }
        }
        added
    }

    /// Adds one mesh as it is, with no culling, at a fractional frame or any [`Blend`] of two frames.
    #[inline]
    pub fn add_mesh(&mut self, mesh: &Mesh, transform: Affine3A, at: impl Into<Blend>) {
        self.meshes.add(mesh, transform, at.into(), [255; 4]);
    }

    /// Adds a speck as it is, with no culling: see [`Drawable::speck`].
    #[inline]
    pub fn add_speck(&mut self, Speck { feet, width, height, lower, upper }: Speck) {
        self.specks.push(SpeckTexels { feet: feet.into(), height, width, lower, upper, unused: 0 });
    }

    /// Adds a figure as tinted glass, in full detail. `tint` gives each piece's sRGB colour and opacity.
    pub fn add_ghost(&mut self, drawable: &Drawable, pose: &Pose<'_>, tint: impl Fn(PieceKind) -> [u8; 4]) {
        for placed in drawable.figure().place(pose) {
            let mesh = drawable.pieces[placed.index].mesh(Level::FULL);
            self.ghosts.add(mesh, placed.transform, placed.frames, tint(placed.piece.kind));
        }
    }

    /// Adds a figure in one tint, only where something else hides it. Add the figure itself too.
    pub fn add_silhouette(&mut self, view: &View, drawable: &Drawable, pose: &Pose<'_>, tint: [u8; 4]) {
        let Some(level) = drawable.level(view, pose.origin(), 1.0) else { return };
        // It keeps its place on screen but comes forward, so that the figure does not count as hiding itself.
        let forward = view.towards_eye(pose.origin(), drawable.height() / 2.0);
        for placed in drawable.figure().place(pose) {
            let mesh = drawable.pieces[placed.index].mesh(level);
            self.silhouettes.add(mesh, forward * placed.transform, placed.frames, tint);
        }
    }

    /// Adds the shadow that the view's light throws from a figure on to level ground at the height `ground`.
    /// `darkness` runs from 0 to 1. Returns false, and adds none, if the figure is too small for one to show.
    ///
    /// A one-sided surface throws a shadow only if it faces the light.
    pub fn add_shadow(
        &mut self,
        view: &View,
        drawable: &Drawable,
        pose: &Pose<'_>,
        ground: f32,
        darkness: f32,
    ) -> bool {
        let pixels = drawable.height() * view.pixels_per_unit(drawable.speck(pose.origin()).middle());
        let Some(level) = Level::of_shadow(pixels) else { return false };
        // A projection along the light (Blinn, "Me and my (fake) shadow", 1988). A low sun would throw it out of sight.
        let (throw, ground) = (-view.light.truncate() / view.light.z.max(0.2), ground + SHADOW_LIFT);
        let flatten = Affine3A::from_cols(
            Vec3A::X,
            Vec3A::Y,
            throw.extend(0.0).into(),
            (-throw * ground).extend(ground).into(),
        );
        for placed in drawable.figure().place(pose) {
            let (lods, transform) = (&drawable.pieces[placed.index], flatten * placed.transform);
            if view.sees(transform.translation.into(), lods.radius(placed.frames) * (1.0 + throw.length())) {
                self.shadows.add(
                    lods.mesh(level),
                    transform,
                    placed.frames,
                    [0, 0, 0, (darkness * 255.0) as u8],
                );
            }
        }
        true
    }
}

impl fmt::Debug for Instances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |batches: &Batches| batches.iter().map(|batch| batch.instances.len()).sum::<usize>();
        (f.debug_struct("Instances")
            .field("meshes", &count(&self.meshes))
            .field("ghosts", &count(&self.ghosts)))
        .field("specks", &self.specks.len())
        .finish()
    }
}

/// Sorted by the mesh's id, which makes the drawing order repeatable.
#[derive(Default)]
pub(crate) struct Batches(Vec<Batch>);

pub(crate) struct Batch {
    /// The mesh's, copied so that a search reads only this list.
    id: u64,
    pub mesh: Mesh,
    pub instances: Vec<Instance>,
}

impl Batches {
    fn add(&mut self, mesh: &Mesh, transform: Affine3A, at: Blend, tint: [u8; 4]) {
        let id = mesh.0.id;
        let index = self.0.binary_search_by_key(&id, |batch| batch.id).unwrap_or_else(|index| {
            self.0.insert(index, Batch { id, mesh: mesh.clone(), instances: Vec::new() });
            index
        });
        let at = mesh.0.model.clamp(at);
        let [x, y, z, _] = Mat4::from(transform).transpose().to_cols_array_2d();
        self.0[index].instances.push(Instance {
            rows: [x, y, z],
            frames: [at.from, at.to],
            weight: at.weight,
            tint,
        });
    }

    /// Those that draw something.
    pub fn iter(&self) -> impl Iterator<Item = &Batch> {
        self.0.iter().filter(|batch| !batch.instances.is_empty() && !batch.mesh.0.groups.is_empty())
    }

    fn clear(&mut self) {
        // Letting go of an unused mesh frees it once its owner has too.
        self.0.retain(|batch| !batch.instances.is_empty());
        self.0.iter_mut().for_each(|batch| batch.instances.clear());
    }
}

impl Batch {
    /// Appends the instances in drawing order: far to near if any surface is blended, and otherwise near to
    /// far, so that hidden pixels are not shaded.
    pub fn append_sorted(&self, list: &mut Vec<Instance>, eye: Vec3) {
        let start = list.len();
        list.extend_from_slice(&self.instances);
        let (list, blended) =
            (&mut list[start..], self.mesh.0.groups.iter().any(|group| group.material.is_blended()));
        if blended || list.len() <= MOST_SORTED {
            let position = |instance: &Instance| Vec3::from(instance.rows.map(|row| row[3]));
            // The bits of floats that are not negative sort as the floats do.
            list.sort_by_cached_key(|instance| position(instance).distance_squared(eye).to_bits());
        }
        if blended {
            list.reverse();
        }
    }
}

/// `Instance` in `keyframes.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Instance {
    rows: [[f32; 4]; 3],
    frames: [u32; 2],
    weight: f32,
    tint: [u8; 4],
}

/// Two texels of `specks` in `speck.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SpeckTexels {
    feet: [f32; 3],
    height: f32,
    width: f32,
    lower: [u8; 4],
    upper: [u8; 4],
    unused: u32,
}

impl SpeckTexels {
    /// Whether it is at most a pixel wide.
    #[inline]
    pub fn is_thin(&self, view: &View) -> bool {
        self.width * view.pixels_per_unit(self.feet.into()) <= 1.0
    }
}
