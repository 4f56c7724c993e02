//! What to draw: an assembly with the material of every surface.

use glam::Affine3A;

use crate::{
    Assembly, Asset, Blend, Error, GameFiles, Materials, Piece, PieceKind, Placed, Player, Pose, Surface,
    Weapon, material::Material,
};

/// An [`Assembly`] with the material of every surface found. It draws nothing itself.
///
/// What is missing becomes a placeholder: see each [`Material::warnings`].
///
/// ```no_run
/// use md3::{Figure, GameFiles, Materials, Player, Weapon};
///
/// let files = GameFiles::open("baseoa")?;
/// let materials = Materials::new(&files);
/// let sarge = Player::load(&files, "sarge")?;
/// let shotgun = Weapon::load(&files, "models/weapons2/shotgun/shotgun.md3")?;
///
/// let figure = Figure::new(&materials, &files, &sarge).holding(&materials, &files, Some(&shotgun));
/// for draw in figure.draw_list(&sarge.rest_pose()) {
///     println!("{} at {} wears {}", draw.surface.name(), draw.transform.translation, draw.material.source);
/// }
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Figure {
    assembly: Assembly,
    /// The material of each surface, by piece and then by level of detail.
    materials: Vec<Vec<Vec<Material>>>,
}

/// One surface in a pose.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// The piece that the surface belongs to.
    pub kind: PieceKind,
    /// The triangles and their keyframes.
    pub surface: &'a Surface,
    /// The transform from the surface's space to the one that the pose stands in.
    pub transform: Affine3A,
    /// The keyframes to blend.
    pub frames: Blend,
    /// What the surface wears.
    pub material: &'a Material,
}

impl Figure {
    /// The figure of a player. `files` are those that it was loaded from.
    pub fn new(materials: &Materials, files: &GameFiles, player: &Player) -> Self {
        Self::of_model(materials, files, player)
    }

    /// The figure of any model, such as a prop, a pickup or a flag. `files` are those that it was loaded from.
    pub fn of_model(materials: &Materials, files: &GameFiles, model: &Assembly) -> Self {
        Self { assembly: model.clone(), materials: Vec::new() }.with_new_pieces_from(materials, files)
    }

    /// The figure of an asset, which knows its own files.
    pub fn of_asset(materials: &Materials, asset: &Asset) -> Self {
        Self::of_model(materials, asset.files(), asset.assembly())
    }

    /// The same figure with another weapon, which is from `files`, or with none. See [`Player::holding`].
    #[must_use]
    pub fn holding(self, materials: &Materials, files: &GameFiles, weapon: Option<&Weapon>) -> Self {
        let dressed_pieces = self.assembly.pieces().iter().zip(self.materials);
        let kept = dressed_pieces.filter(|(piece, _)| !piece.is_held).map(|(_, own)| own).collect();
        let assembly = self.assembly.with_weapon(weapon.map(|weapon| &**weapon));
        Self { assembly, materials: kept }.with_new_pieces_from(materials, files)
    }

    /// The same figure with `asset` hung from a tag. See [`Assembly::attaching`].
    ///
    /// # Errors
    /// If there is no such tag. The error lists those that there are.
    pub fn attaching(self, materials: &Materials, tag: &str, asset: &Asset) -> Result<Self, Error> {
        let assembly = self.assembly.attaching(tag, asset.assembly())?;
        Ok(Self { assembly, ..self }.with_new_pieces_from(materials, asset.files()))
    }

    /// Finds in `files` the materials of the pieces that have none yet, which are the last.
    fn with_new_pieces_from(mut self, materials: &Materials, files: &GameFiles) -> Self {
        for piece in &self.assembly.pieces()[self.materials.len()..] {
            let resolve = |surface| materials.resolve(files, &piece.folder, &piece.skin, surface);
            let of_each_lod = piece.lods.iter().map(|model| model.surfaces().iter().map(resolve).collect());
            self.materials.push(of_each_lod.collect());
        }
        self
    }

    /// The model with all that it holds and carries, to pose.
    #[inline]
    pub fn assembly(&self) -> &Assembly {
        &self.assembly
    }

    /// Every piece, parents first.
    #[inline]
    pub fn pieces(&self) -> &[Piece] {
        self.assembly.pieces()
    }

    /// The material of each surface of one of the [`pieces`](Self::pieces), at one of its [`lods`](Piece::lods).
    /// There are none if either index is out of range.
    #[inline]
    pub fn materials(&self, piece: usize, lod: usize) -> &[Material] {
        self.materials.get(piece).and_then(|lods| lods.get(lod)).map_or(&[], Vec::as_slice)
    }

    /// The materials of every piece at every level of detail, with repeats.
    pub fn all_materials(&self) -> impl Iterator<Item = &Material> {
        self.materials.iter().flatten().flatten()
    }

    /// The pieces that show in a pose. See [`Assembly::place`].
    #[inline]
    pub fn place<'a>(&'a self, pose: &Pose<'a>) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        self.assembly.place(pose)
    }

    /// Each surface that shows in a pose, in full detail. Those with no triangles or no stages are left out.
    pub fn draw_list<'a>(&'a self, pose: &Pose<'a>) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        self.place(pose).flat_map(|Placed { index, piece, transform, frames }| {
            let surfaces = piece.model().surfaces().iter().zip(self.materials(index, 0));
            surfaces
                .filter(|(surface, material)| !surface.triangles().is_empty() && !material.stages.is_empty())
                .map(move |(surface, material)| Draw {
                    kind: piece.kind,
                    surface,
                    transform,
                    frames,
                    material,
                })
        })
    }
}
