//! Which surfaces wear which image, and where their triangles lie on it.

use glam::Vec2;
use md3::Surface;
use md3::material::{Image, ImageRef, Material, TcGen};

use crate::viewer::panels::file_name;
use crate::viewer::preview::{ListedSurface, Preview, SurfaceId};
use crate::viewer::viewport::{Selection, triangle_contains};

/// The size to suppose for a layout that has no image.
pub(super) const BLANK_SIZE: [u32; 2] = [512; 2];

/// An image and the surfaces that show it or, with no image, the surfaces that have none.
pub(crate) struct UvLayout<'a> {
    pub image: Option<&'a ImageRef>,
    pub(super) surfaces: Vec<ListedSurface<'a>>,
}

impl<'a> UvLayout<'a> {
    /// A layout for each image that the figure wears, in the order of first use.
    pub(super) fn all_of(preview: &'a Preview) -> Vec<Self> {
        let mut layouts: Vec<Self> = Vec::new();
        for listed in preview.surfaces() {
            for image in painted_images(listed.material) {
                match layouts.iter_mut().find(|layout| layout.image == image) {
                    // A material may show one image in several stages.
                    Some(layout) if layout.surfaces.last().is_some_and(|last| last.id == listed.id) => {}
                    Some(layout) => layout.surfaces.push(listed),
                    None => layouts.push(Self { image, surfaces: vec![listed] }),
                }
            }
        }
        layouts
    }

    pub fn name(&self) -> String {
        self.image.map_or("no image".into(), |image| file_name(&image.to_string()).into())
    }

    /// The surface of that id, if it wears this image.
    pub(super) fn surface(&self, id: SurfaceId) -> Option<&'a Surface> {
        self.surfaces.iter().find(|listed| listed.id == id).map(|listed| listed.surface)
    }

    /// The triangles' edges, as a picture of the image's size to paint over.
    ///
    /// # Errors
    /// If the image cannot be read.
    pub fn template(&self) -> Result<Image, md3::Error> {
        let size = match self.image {
            Some(image) => Image::size_of(&image.read()?).map_err(|error| error.in_file(image))?,
            None => BLANK_SIZE,
        };
        Ok(md3::pack::uv_template(
            size,
            self.surfaces.iter().map(|listed| (listed.piece_kind, listed.surface)),
        ))
    }

    /// The triangle at a place on the image. Mirrored halves share their place, so if `current` is there already,
    /// this gives the next triangle that is.
    pub(super) fn triangle_at(&self, uv: Vec2, current: Option<Selection>) -> Option<Selection> {
        let mut found = Vec::new();
        for listed in &self.surfaces {
            for (index, corners) in uv_triangles(listed.surface).enumerate() {
                if triangle_contains(corners, uv) {
                    found.push(Selection { id: listed.id, triangle: Some(index) });
                }
            }
        }
        let next = found.iter().position(|&other| Some(other) == current).map_or(0, |index| index + 1);
        found.get(next).or(found.first()).copied()
    }
}

/// The images that lie by the surface's own coordinates, which chrome does not. A material that is drawn but has no
/// such image gives one `None`.
fn painted_images(material: &Material) -> Vec<Option<&ImageRef>> {
    let stages = material.stages.iter().filter(|stage| stage.tc_gen == TcGen::Base);
    let images: Vec<_> = stages.flat_map(|stage| stage.map.images()).map(Some).collect();
    if images.is_empty() && !material.stages.is_empty() { vec![None] } else { images }
}

/// Each triangle's texture coordinates. Images repeat, so each is moved to the copy that holds its middle.
pub(super) fn uv_triangles(surface: &Surface) -> impl Iterator<Item = [Vec2; 3]> {
    surface.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| Vec2::from(surface.uvs()[corner as usize]));
        let copy = ((a + b + c) / 3.0).floor();
        [a - copy, b - copy, c - copy]
    })
}
