//! Loads images, materials and meshes once each, however many figures share them.

use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use md3::material::{Image, ImageRef, Map};
use md3::{Figure, Model, Piece, PieceKind};

use crate::lod::{Geometry, Lods, triangle_count};
use crate::material::Material;
use crate::{Drawable, Texture, Warning};

/// A weapon's triangles, as a part of its holder's.
const WEAPON_SHARE: f32 = 0.2;
/// Images of more pixels than this are decoded one at a time, so that memory does not grow with the threads.
const LARGE_IMAGE: u64 = 2048 * 2048;

/// Filled by the first thread to ask, while others that want the same image wait.
type TextureSlot = Arc<OnceLock<Result<Texture, md3::Error>>>;

/// Makes [`Drawable`]s. It needs no GPU, and can be used from several threads at once.
///
/// What one loader has loaded, its drawables share: two skins of a player use one copy of the keyframes, and
/// everyone who holds the same weapon is drawn with the same calls. It keeps all that until it is dropped, so
/// use a new one to see files that have changed.
pub struct Loader {
    textures: Mutex<HashMap<ImageRef, TextureSlot>>,
    budget: Mutex<Budget>,
    decoding_large: Mutex<()>,
    /// By [`Material::appearance`].
    materials: Mutex<HashMap<String, Arc<Material>>>,
    /// By [`fingerprint`].
    geometries: Mutex<HashMap<u64, Vec<Arc<Geometry>>>>,
    /// By the addresses of the geometry and of each material.
    lods: Mutex<HashMap<Vec<usize>, Arc<Lods>>>,
}

/// Keeps the textures within a number of bytes, by one cap on the size of each. So the largest shrink first,
/// and the outcome does not depend on the order of loading.
struct Budget {
    bytes: usize,
    used: usize,
    /// The most bytes that one mip level may have: a power of two.
    cap: usize,
    textures: Vec<(ImageRef, Texture)>,
}

impl Budget {
    fn admit(&mut self, image: &ImageRef, texture: &Texture) {
        let trimmed = |image: &ImageRef, texture: &Texture, cap: usize| {
            let mut mips = texture.0.mips();
            mips.trim(cap, image, self.bytes);
            mips.bytes()
        };
        self.used += trimmed(image, texture, self.cap);
        self.textures.push((image.clone(), texture.clone()));
        while self.used > self.bytes && self.cap > 1 {
            self.cap /= 2;
            self.used = self.textures.iter().map(|(image, texture)| trimmed(image, texture, self.cap)).sum();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
            budget: Mutex::new(Budget {
                bytes,
                used: 0,
                cap: 1 << bytes.max(1).ilog2(),
                textures: Vec::new(),
            }),
            decoding_large: Mutex::default(),
            materials: Mutex::default(),
            geometries: Mutex::default(),
            lods: Mutex::default(),
        }
    }

    /// Decodes a figure's images and arranges its materials. What is missing or broken is drawn as a checker:
    /// see [`Drawable::warnings`].
    pub fn load(&self, figure: Figure) -> Drawable {
        let is_part = |piece: &&Piece| matches!(piece.kind, PieceKind::Part(_));
        let triangles = |piece: &Piece| triangle_count(&piece.lods[0]) as f32;
        let in_parts = figure.pieces().iter().filter(is_part).map(triangles).sum::<f32>().max(1.0);
        let share = |piece: &Piece| match piece.kind {
            PieceKind::Part(_) => triangles(piece) / in_parts,
            PieceKind::Model | PieceKind::Attachment(_) => 1.0,
            _ => WEAPON_SHARE,
        };
        let pieces = figure.pieces().iter().map(|piece| self.lods(piece, share(piece))).collect();
        Drawable::new(figure, pieces)
    }

    /// An image of your own, under the same cache and budget.
    ///
    /// # Errors
    /// If it cannot be read or decoded.
    pub fn texture(&self, image: &ImageRef) -> Result<Texture, md3::Error> {
        let slot = Arc::clone(lock(&self.textures).entry(image.clone()).or_default());
        let decode = || {
            let bytes = image.read()?;
            let is_large = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height) > LARGE_IMAGE;
            let _turn = Image::size_of(&bytes).is_ok_and(is_large).then(|| lock(&self.decoding_large));
            let decoded = Image::decode(&bytes).map_err(|error| error.in_file(image))?;
            drop(bytes);
            let texture = Texture::new(decoded);
            lock(&self.budget).admit(image, &texture);
            Ok(texture)
        };
        slot.get_or_init(decode).clone()
    }

    fn lods(&self, piece: &Piece, share: f32) -> Arc<Lods> {
        let geometry = self.geometry(&piece.lods, share);
        let of_file = |materials: &Vec<_>| materials.iter().map(|material| self.material(material)).collect();
        let materials: Vec<Vec<_>> = piece.materials.iter().map(of_file).collect();
        let addresses = materials.iter().flatten().map(|material| Arc::as_ptr(material).addr());
        let key = addresses.chain([Arc::as_ptr(&geometry).addr()]).collect();
        Arc::clone(lock(&self.lods).entry(key).or_insert_with(|| Arc::new(Lods::new(geometry, materials))))
    }

    /// Each skin of a player loads its own copy of the models, so they are compared by their contents.
    fn geometry(&self, files: &[Arc<Model>], share: f32) -> Arc<Geometry> {
        let mut known = lock(&self.geometries);
        let alike = known.entry(fingerprint(&files[0], share)).or_default();
        let same = alike.iter().find(|geometry| geometry.files == files).cloned();
        same.unwrap_or_else(|| Arc::clone(alike.push_mut(Arc::new(Geometry::new(files, share)))))
    }

    fn material(&self, source: &md3::material::Material) -> Arc<Material> {
        let key = Material::appearance(source);
        if let Some(known) = lock(&self.materials).get(&key) {
            return Arc::clone(known);
        }
        let mut unreadable = Vec::new();
        let mut or_placeholder = |image| {
            self.texture(image).unwrap_or_else(|error| {
                unreadable.push(Warning::Image(error));
                Texture::placeholder()
            })
        };
        let textures = source.stages.iter().map(|stage| match &stage.map {
            Map::White => vec![Texture::white()],
            map if map.images().is_empty() => vec![Texture::placeholder()],
            map => map.images().iter().map(&mut or_placeholder).collect(),
        });
        let material = Material::new(source, textures.collect(), unreadable);
        Arc::clone(lock(&self.materials).entry(key).or_insert(Arc::new(material)))
    }
}

/// Equal for equal models, and quick: it reads each surface's first frame alone.
fn fingerprint(model: &Model, share: f32) -> u64 {
    let mut hasher = DefaultHasher::new();
    (model.name(), model.frame_count(), share.to_bits()).hash(&mut hasher);
    for surface in model.surfaces() {
        let first_frame = surface.vertices().get(..surface.vertex_count()).unwrap_or_default();
        (surface.name(), bytemuck::cast_slice::<_, u8>(first_frame)).hash(&mut hasher);
    }
    hasher.finish()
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
            .field("used", &budget.used)
            .field("budget", &budget.bytes)
            .finish_non_exhaustive()
    }
}
