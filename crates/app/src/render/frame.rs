//! The description of one picture: plain data that knows neither the GPU nor the game.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};
use image::RgbaImage;
use md3::material::Image;
use md3::{Blend, Model};
use md3_wgpu::{Instances, Texture};

use super::Camera;
use crate::content::{Placement, Prisms, Scenery};

/// Red, green, blue and opacity, as they appear on screen.
pub(crate) type Color = [u8; 4];

pub(crate) const BACKGROUND: Color = [0x2b, 0x30, 0x3a, 255];

/// An MD3 model with its materials. Its keyframes go to the GPU once, when it is first drawn.
pub struct Mesh(md3_wgpu::Mesh);

impl Mesh {
    /// The model with one image on every surface.
    pub fn textured(model: Model, texture: RgbaImage) -> Arc<Self> {
        let image = Image { width: texture.width(), height: texture.height(), rgba: texture.into_raw() };
        Arc::new(Self(md3_wgpu::Mesh::textured(model, Texture::new(image))))
    }
}

/// Everything to draw in one picture.
pub struct Frame {
    pub(crate) camera: Camera,
    pub(crate) background: Color,
    /// Towards the key light; `None` is over the camera's left shoulder.
    pub(crate) light: Option<Vec3>,
    /// Whether models show as they are painted, with no light or shade.
    pub(crate) unlit: bool,
    /// Seconds, for materials that move.
    pub(crate) time: f64,
    /// Pixels in one point, the unit of line widths.
    pub(crate) point_size: f32,
    /// The part of the target to draw in, as x, y, width and height; `None` for all of it.
    pub(crate) viewport: Option<[u32; 4]>,
    pub(crate) scenery: Option<Arc<Scenery>>,
    /// For each kind of `Prop`.
    pub(crate) props: [Vec<Placement>; 3],
    pub(crate) prisms: Prisms,
    pub(crate) models: Instances,
    /// Painted on the floor, in this order.
    pub(crate) decals: Vec<[DecalCorner; 3]>,
    pub(crate) shadows: Vec<Shadow>,
    /// Drawn over the scenery and under the models, in this order.
    pub(crate) outlines: Vec<Outline>,
    /// Drawn over `outlines`.
    pub(crate) top_outlines: Vec<Outline>,
    /// More of `outlines` and of `top_outlines`, so small that they can look the same behind scenery as before it.
    pub(crate) small_outlines: Vec<Outline>,
    pub(crate) small_top_outlines: Vec<Outline>,
    /// The outlines of other shapes, which go with `outlines` and with `top_outlines`.
    pub(crate) edges: Vec<Line>,
    pub(crate) top_edges: Vec<Line>,
    /// What shows of `edges` behind scenery.
    pub(crate) hidden_edges: Vec<Line>,
    pub(crate) glows: Vec<Glow>,
    /// Hidden by what is in front of them.
    pub(crate) lines: Vec<Line>,
    /// Drawn over everything.
    pub(crate) top_lines: Vec<Line>,
}

impl Frame {
    /// An empty picture, lit from over the camera's left shoulder.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            background: BACKGROUND,
            light: None,
            unlit: false,
            time: 0.0,
            point_size: 1.0,
            viewport: None,
            scenery: None,
            props: Default::default(),
            prisms: Default::default(),
            models: Instances::new(),
            decals: Vec::new(),
            edges: Vec::new(),
            top_edges: Vec::new(),
            hidden_edges: Vec::new(),
            shadows: Vec::new(),
            outlines: Vec::new(),
            top_outlines: Vec::new(),
            small_outlines: Vec::new(),
            small_top_outlines: Vec::new(),
            glows: Vec::new(),
            lines: Vec::new(),
            top_lines: Vec::new(),
        }
    }

    /// Adds `mesh` at a fractional frame, such as `2.4`, or at any [`Blend`] of two frames.
    #[inline]
    pub fn add(&mut self, mesh: &Arc<Mesh>, transform: Affine3A, at: impl Into<Blend>) {
        self.models.add_mesh(&mesh.0, transform, at);
    }

    /// Empties the lists and keeps their memory for the next picture.
    pub(crate) fn clear(&mut self) {
        self.props.iter_mut().for_each(Vec::clear);
        self.prisms.iter_mut().for_each(Vec::clear);
        self.models.clear();
        self.decals.clear();
        [&mut self.edges, &mut self.top_edges, &mut self.hidden_edges].into_iter().for_each(Vec::clear);
        self.shadows.clear();
        self.outlines.clear();
        self.top_outlines.clear();
        self.small_outlines.clear();
        self.small_top_outlines.clear();
        self.glows.clear();
        self.lines.clear();
        self.top_lines.clear();
    }

    /// Paints a convex polygon on the floor.
    pub(crate) fn fill(&mut self, corners: &[Vec2], color: Color) {
        let fan = corners
            .windows(2)
            .skip(1)
            .map(|pair| [corners[0], pair[0], pair[1]].map(|corner| DecalCorner(corner, color)));
        self.decals.extend(fan);
    }

    /// Paints the quad between two edges, each in its own colour.
    pub(crate) fn fill_between(
        &mut self,
        ([a, b], first): ([Vec2; 2], Color),
        ([d, c], second): ([Vec2; 2], Color),
    ) {
        let [a, b] = [a, b].map(|corner| DecalCorner(corner, first));
        let [c, d] = [c, d].map(|corner| DecalCorner(corner, second));
        self.decals.extend([[a, b, c], [a, c, d]]);
    }
}

/// A corner of a triangle painted on the floor.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct DecalCorner(Vec2, Color);

/// A box on the floor or, with no size, a circle; blurred.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Shadow {
    pub center: Vec2,
    pub half_size: Vec2,
    /// How far the light smears it.
    pub throw: Vec2,
    pub radius: f32,
    pub softness: f32,
    pub darkness: f32,
}

impl Shadow {
    /// Straight under a figure.
    pub fn blob(center: Vec2, radius: f32, darkness: f32) -> Self {
        Self { center, half_size: Vec2::ZERO, throw: Vec2::ZERO, radius, softness: radius * 0.7, darkness }
    }
}

/// How an outline is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pen {
    pub color: Color,
    /// In points.
    pub width: f32,
    /// The opacity of the inside.
    pub fill: f32,
    /// How much of its width it keeps behind scenery. It fades there too.
    pub hidden: f32,
}

/// A box, a circle or both, on the floor. A shape that is left out has a negative size, and the other's centre.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Outline {
    box_center: Vec2,
    half_size: Vec2,
    circle_center: Vec2,
    radius: f32,
    color: Color,
    width: f32,
    fill: f32,
    hidden: f32,
}

impl Outline {
    #[inline]
    pub fn rectangle(min: Vec2, max: Vec2, pen: Pen) -> Self {
        let (Pen { color, width, fill, hidden }, center) = (pen, (min + max) / 2.0);
        let half_size = (max - min) / 2.0;
        Self {
            box_center: center,
            half_size,
            circle_center: center,
            radius: -1.0,
            color,
            width,
            fill,
            hidden,
        }
    }

    #[inline]
    pub fn circle(center: Vec2, radius: f32, pen: Pen) -> Self {
        Self { half_size: Vec2::NEG_ONE, radius, ..Self::rectangle(center, center, pen) }
    }

    /// A rectangle and a circle in one quad, which costs half as much as two.
    #[inline]
    pub fn with_circle(self, circle_center: Vec2, radius: f32) -> Self {
        Self { circle_center, radius, ..self }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Line {
    pub start: Vec3,
    pub end: Vec3,
    pub color: Color,
    /// In points.
    pub width: f32,
}

/// A streak of light.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Glow {
    pub tail: Vec3,
    pub head: Vec3,
    pub color: Color,
    /// In world units.
    pub radius: f32,
}
