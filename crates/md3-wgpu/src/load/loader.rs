//! Loads images, materials and meshes once each, however many figures share them.

use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock};

use md3::material::{Image, ImageRef, Map};
use md3::{Figure, Model, Piece, PieceKind};

use super::budget::Budget;
use super::geometry::{Geometry, triangle_count};
use super::lods::Lods;
use super::{Drawable, Material, Texture, Warning, lock};

/// The triangles that a weapon may have, as a part of its holder's.
const WEAPON_SHARE: f32 = 0.2;
/// Images of more pixels than this are decoded one at a time, so that memory does not grow with the threads.
const LARGE_IMAGE_PIXELS: u64 = 2048 * 2048;

/// A place for one image's texture. The first thread to ask fills it, while others that want the same image wait.
type TextureSlot = Arc<OnceLock<Result<Texture, md3::Error>>>;

/// Makes [`Drawable`]s. It needs no GPU, and can be used from several threads at once.
///
/// What one loader has loaded, its drawables share: two skins of a player use one copy of the keyframes, and
/// everyone who holds the same weapon is drawn with the same calls. The loader keeps all that until it is dropped,
/// so use a new one to see files that have changed.
pub struct Loader {
    textures: Mutex<HashMap<ImageRef, TextureSlot>>,
    budget: Mutex<Budget>,
    /// The thread that is decoding a large image holds this lock.
    large_image_turn: Mutex<()>,
    /// The materials so far, keyed by [`Material::appearance`].
    materials: Mutex<HashMap<String, Arc<Material>>>,
    /// The geometries so far, keyed by [`fingerprint`].
    geometries: Mutex<HashMap<u64, Vec<Arc<Geometry>>>>,
    /// The meshes so far, keyed by the addresses of their materials and their geometry.
    lods: Mutex<HashMap<Vec<usize>, Arc<Lods>>>,
}

impl Loader {
    /// The budget of [`new`](Self::new): 256 MiB.
    pub const DEFAULT_BUDGET: usize = 256 << 20;

    /// A loader with the [default budget](Self::DEFAULT_BUDGET).
    pub fn new() -> Self {
        Self::with_budget(Self::DEFAULT_BUDGET)
    }

    /// A loader whose images, with their mip levels, take at most `bytes` in memory and as much on the GPU. Past
    /// that the largest are scaled down, even those loaded before, and each gets a [`Warning::ScaledDown`].
    pub fn with_budget(bytes: usize) -> Self {
        Self {
            textures: Mutex::default(),
            budget: Mutex::new(Budget::new(bytes)),
            large_image_turn: Mutex::default(),
            materials: Mutex::default(),
            geometries: Mutex::default(),
            lods: Mutex::default(),
        }
    }

    /// Decodes a figure's images and arranges its materials. This cannot fail: what is missing or broken is drawn
    /// as a checker, and named in [`Drawable::warnings`].
    pub fn load(&self, figure: Figure) -> Drawable {
        let pieces = (0..figure.pieces().len()).map(|index| self.lods(&figure, index)).collect();
        Drawable::new(figure, pieces)
    }

    /// Loads an image of your own, under the same cache and budget.
    ///
    /// # Errors
    /// If the image cannot be read or decoded. The error names its file.
    pub fn texture(&self, image: &ImageRef) -> Result<Texture, md3::Error> {
        let slot = Arc::clone(lock(&self.textures).entry(image.clone()).or_default());
        slot.get_or_init(|| self.decode(image)).clone()
    }

    fn decode(&self, image: &ImageRef) -> Result<Texture, md3::Error> {
        let bytes = image.read()?;
        let is_large = Image::size_of(&bytes)
            .is_ok_and(|[width, height]| u64::from(width) * u64::from(height) > LARGE_IMAGE_PIXELS);
        let _turn = is_large.then(|| lock(&self.large_image_turn));
        let decoded = Image::decode(&bytes).map_err(|error| error.in_file(image))?;
        // The file's bytes go before the mip levels come.
        drop(bytes);
        let texture = Texture::new(decoded);
        lock(&self.budget).admit(image, &texture);
        Ok(texture)
    }

    fn lods(&self, figure: &Figure, index: usize) -> Arc<Lods> {
        let piece = &figure.pieces()[index];
        let geometry = self.geometry(&piece.lods, triangle_share(figure, piece));
        let mut materials: Vec<Vec<Arc<Material>>> = Vec::new();
        for lod in 0..piece.lods.len() {
            materials.push(figure.materials(index, lod).iter().map(|source| self.material(source)).collect());
        }
        let mut key: Vec<usize> =
            materials.iter().flatten().map(|material| Arc::as_ptr(material).addr()).collect();
        key.push(Arc::as_ptr(&geometry).addr());
        Arc::clone(lock(&self.lods).entry(key).or_insert_with(|| Arc::new(Lods::new(geometry, materials))))
    }

    /// Each skin of a player loads its own copy of the models, so they are compared by their contents.
    fn geometry(&self, files: &[Arc<Model>], share: f32) -> Arc<Geometry> {
        let mut geometries = lock(&self.geometries);
        let candidates = geometries.entry(fingerprint(&files[0], share)).or_default();
        if let Some(known) = candidates.iter().find(|geometry| geometry.files == files) {
            return Arc::clone(known);
        }
        let geometry = Arc::new(Geometry::new(files, share));
        candidates.push(Arc::clone(&geometry));
        geometry
    }

    fn material(&self, source: &md3::material::Material) -> Arc<Material> {
        let key = Material::appearance(source);
        if let Some(known) = lock(&self.materials).get(&key) {
            return Arc::clone(known);
        }
        // The lock is not held while images are decoded. If two threads race, the first to finish wins.
        let mut warnings = Vec::new();
        let textures =
            source.stages.iter().map(|stage| self.textures_of(&stage.map, &mut warnings)).collect();
        let material = Arc::new(Material::new(source, textures, warnings));
        Arc::clone(lock(&self.materials).entry(key).or_insert(material))
    }

    /// At least one texture for a stage. An image that cannot be read gives the placeholder, and a warning.
    fn textures_of(&self, map: &Map, warnings: &mut Vec<Warning>) -> Vec<Texture> {
        if matches!(map, Map::White) {
            return vec![Texture::white()];
        }
        let mut textures = Vec::new();
        for image in map.images() {
            textures.push(self.texture(image).unwrap_or_else(|error| {
                warnings.push(Warning::Image(error));
                Texture::placeholder()
            }));
        }
        if textures.is_empty() {
            textures.push(Texture::placeholder());
        }
        textures
    }
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let budget = lock(&self.budget);
        f.debug_struct("Loader")
            .field("used", &budget.used_bytes)
            .field("budget", &budget.max_bytes)
            .finish_non_exhaustive()
    }
}

/// The part of a level's triangles that one piece gets. A player's three parts share one budget.
fn triangle_share(figure: &Figure, piece: &Piece) -> f32 {
    let triangles_of = |piece: &Piece| triangle_count(piece.model()) as f32;
    match piece.kind {
        PieceKind::Part(_) => {
            let parts = figure.pieces().iter().filter(|piece| matches!(piece.kind, PieceKind::Part(_)));
            triangles_of(piece) / parts.map(triangles_of).sum::<f32>().max(1.0)
        }
        PieceKind::Model | PieceKind::Attachment(_) => 1.0,
        _ => WEAPON_SHARE,
    }
}

/// A hash that is equal for equal models, and quick: it reads only each surface's first frame.
fn fingerprint(model: &Model, share: f32) -> u64 {
    let mut hasher = DefaultHasher::new();
    (model.name(), model.frame_count(), share.to_bits()).hash(&mut hasher);
    for surface in model.surfaces() {
        let first_frame = surface.vertices().get(..surface.vertex_count()).unwrap_or_default();
        (surface.name(), bytemuck::cast_slice::<_, u8>(first_frame)).hash(&mut hasher);
    }
    hasher.finish()
}
