//! Models made in code.

use glam::Affine3A;

use super::{
    Frame, Model, Surface, Vertex,
    layout::FRAME,
    name::{NAME_BYTES, Name},
    tag::Tag,
    write::ModelOffsets,
};
use crate::{Error, limits::MAX_FILE_BYTES};

/// Makes a [`Model`], and fits its stored bounds to its vertices.
///
/// ```
/// use md3::{ModelBuilder, Vertex, glam::Vec3};
///
/// // One vertex, which moves along X through four frames.
/// let triangles = Vec::new();
/// let uvs = vec![[0.0, 0.0]];
/// let vertices = (0..4).map(|frame| Vertex::new(Vec3::X * frame as f32, Vec3::Z)).collect();
/// let model = ModelBuilder::new("dot", 4).surface("dot", "shader", triangles, uvs, vertices).build()?;
/// assert_eq!(model.surfaces()[0].positions(2.5), [Vec3::new(2.5, 0.0, 0.0)]);
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ModelBuilder {
    name: Name,
    frame_count: usize,
    tags: Vec<(Name, Vec<Tag>)>,
    surfaces: Vec<Surface>,
    first_fault: Option<String>,
}

impl ModelBuilder {
    /// Starts a model of `frame_count` frames. Every name must fit in 63 bytes.
    pub fn new(name: &str, frame_count: usize) -> Self {
        let mut builder = Self {
            name: Name::default(),
            frame_count,
            tags: Vec::new(),
            surfaces: Vec::new(),
            first_fault: None,
        };
        builder.name = builder.checked_name(name);
        builder.require(frame_count > 0, || "a model needs at least one frame".into());
        builder
    }

    /// Adds a tag, with one transform for each frame.
    pub fn tag(mut self, name: &str, frames: &[Affine3A]) -> Self {
        let given = frames.len();
        let wanted = self.frame_count;
        let tags: Vec<Tag> = frames.iter().map(Tag::from_transform).collect();
        self.require(given == wanted, || format!("tag `{name}` has {given} frames, not {wanted}"));
        self.require(tags.iter().all(Tag::is_usable), || format!("tag `{name}` holds NaN or a huge number"));
        let name = self.checked_name(name);
        self.tags.push((name, tags));
        self
    }

    /// Adds a surface: clockwise `triangles`, one of `uvs` for each vertex, and the `vertices` of frame 0,
    /// then of frame 1, and so on.
    pub fn surface(
        mut self,
        name: &str,
        shader: &str,
        triangles: Vec<[u32; 3]>,
        uvs: Vec<[f32; 2]>,
        vertices: Vec<Vertex>,
    ) -> Self {
        let given = vertices.len();
        let count = uvs.len();
        let frames = self.frame_count;
        let surface = Surface {
            index: self.surfaces.len(),
            name: self.checked_name(name),
            flags: 0,
            frame_count: frames as u32,
            shaders: [self.checked_name(shader)].into(),
            triangles: triangles.into(),
            uvs: uvs.into(),
            vertices: vertices.into(),
        };
        self.require(Some(given) == count.checked_mul(frames), || {
            format!("surface `{name}` has {given} vertices, not {count} for each of {frames} frames")
        });
        self.require(surface.first_bad_index().is_none(), || {
            format!("surface `{name}` has a triangle index past its {count} vertices")
        });
        self.require(surface.has_finite_uvs(), || format!("surface `{name}` has a UV that is not finite"));
        self.surfaces.push(surface);
        self
    }

    /// Makes the model.
    ///
    /// # Errors
    /// For the first thing that was wrong with what was added: a name over 63 bytes, a count that does not match, an
    /// index out of range, or a number that is not finite. Also if the file would be over
    /// [the limit](crate::limits::MAX_FILE_BYTES).
    pub fn build(self) -> Result<Model, Error> {
        let Self { name, frame_count, tags, surfaces, first_fault } = self;
        let named = |error: Error| error.in_file(name.as_str());
        if let Some(fault) = first_fault {
            return Err(named(Error::invalid(fault)));
        }
        Error::check_size(frame_count.saturating_mul(FRAME) as u64, MAX_FILE_BYTES).map_err(named)?;
        let model = Model {
            name: name.clone(),
            flags: 0,
            frames: vec![Frame::default(); frame_count].into(),
            tags: (0..frame_count)
                .flat_map(|frame| tags.iter().map(move |(_, frames)| frames[frame]))
                .collect(),
            tag_names: tags.into_iter().map(|(name, _)| name).collect(),
            surfaces: surfaces.into(),
            warnings: Box::default(),
        };
        Error::check_size(ModelOffsets::of(&model).end as u64, MAX_FILE_BYTES).map_err(named)?;
        Ok(model.with_fitted_bounds())
    }

    fn checked_name(&mut self, name: &str) -> Name {
        let fits = name.len() < NAME_BYTES && !name.contains('\0');
        self.require(fits, || format!("the name `{name}` is over 63 bytes or holds a NUL"));
        Name::read(name.as_bytes())
    }

    fn require(&mut self, holds: bool, fault: impl FnOnce() -> String) {
        if !holds {
            self.first_fault.get_or_insert_with(fault);
        }
    }
}
