//! What a player or a single model looks like: its pieces, painted.

use glam::{Affine3A, Vec3};
use md3::{Animation, Asset, Blend, Model, Part, Player};

use super::painter::Wardrobe;
use super::piece::triangle_count;
use super::{Detail, Held, Painter, Piece};

/// From the floor up to a player's origin.
pub(crate) const ORIGIN_HEIGHT: f32 = 24.0;
/// A weapon's triangles, as a part of its holder's.
const WEAPON_SHARE: f32 = 0.2;

/// One MD3 with its barrel and flash, if it has them.
pub(crate) struct Prop {
    pub body: Piece,
    pub barrel: Option<Piece>,
    pub flash: Option<Piece>,
}

impl Prop {
    pub fn new(Held { name, weapon, files }: &Held, painter: &Painter) -> Self {
        let wardrobe = Wardrobe { owner: name, files, folder: weapon.folder(), skin: weapon.skin() };
        let attachment = |model| painter.piece(std::slice::from_ref(model), WEAPON_SHARE, wardrobe);
        Self {
            body: painter.piece(weapon.lods(), WEAPON_SHARE, wardrobe),
            barrel: weapon.barrel().map(attachment),
            flash: weapon.flash().map(attachment),
        }
    }

    /// Each piece that shows, with its name and its place on the body, which is at frame `at`.
    pub fn pieces(&self, at: Blend, firing: bool) -> impl Iterator<Item = (&'static str, &Piece, Affine3A)> {
        let on = move |tag: &str| self.body.geometry.lods[0].tag(tag, at).unwrap_or_default();
        let barrel = self.barrel.iter().map(move |piece| ("barrel", piece, on("tag_barrel")));
        let flash =
            self.flash.iter().filter(move |_| firing).map(move |piece| ("flash", piece, on("tag_flash")));
        [("model", &self.body, Affine3A::IDENTITY)].into_iter().chain(barrel).chain(flash)
    }
}

/// A player's legs, torso and head.
pub(crate) fn paint_parts(asset: &Asset, player: &Player, painter: &Painter) -> [Piece; 3] {
    let triangles = |part| triangle_count(player.model(part)) as f32;
    let total = Part::ALL.into_iter().map(triangles).sum::<f32>().max(1.0);
    Part::ALL.map(|part| {
        let wardrobe = Wardrobe {
            owner: asset.name(),
            files: asset.files(),
            folder: asset.folder(),
            skin: player.skin(part),
        };
        painter.piece(player.lods(part), triangles(part) / total, wardrobe)
    })
}

/// The frames of the legs and torso that a player rests in.
pub(crate) fn rest_frames(player: &Player) -> [Blend; 2] {
    [Animation::LegsIdle, Animation::TorsoStand].map(|animation| player.config().clip(animation).at(0.0))
}

/// An actor's appearance.
pub(crate) struct Look {
    pub parts: [Piece; 3],
    pub weapon: Option<std::sync::Arc<Prop>>,
    /// Its size on screen is judged by this: standing, from the floor to its top, or its width if that is more.
    pub height: f32,
    /// No vertex is ever farther from its origin, in any frame.
    pub reach: f32,
    pub weapon_reach: f32,
    /// Of its lower and upper halves, from far away.
    pub colors: [[u8; 4]; 2],
}

impl Look {
    pub fn new(
        asset: &Asset,
        player: &Player,
        weapon: Option<std::sync::Arc<Prop>>,
        painter: &Painter,
    ) -> Self {
        let parts = paint_parts(asset, player, painter);
        let [legs, torso] = rest_frames(player);
        let standing = player.pose_at(legs, torso).bounds();
        let height =
            standing.map_or(1.0, |bounds| (bounds.max.z + ORIGIN_HEIGHT).max(bounds.size().max_element()));
        let [lower, upper] = [0, 1].map(|part| parts[part].mesh(Detail::FULL).average_color());
        let colors =
            [lower.or(upper), upper.or(lower)].map(|color| vivid(color.unwrap_or(Vec3::splat(150.0))));

        let weapon_reach = weapon.as_ref().map_or(0.0, |weapon| {
            let reach = |(_, piece, on): (_, &Piece, Affine3A)| {
                on.translation.length() + vertex_reach(&piece.geometry.lods[0])
            };
            weapon.pieces(0.0.into(), true).map(reach).fold(0.0, f32::max)
        });
        let [lower, upper, head] = Part::ALL.map(|part| &**player.model(part));
        let above_waist = vertex_reach(upper)
            .max(tag_reach(upper, "tag_head") + vertex_reach(head))
            .max(tag_reach(upper, "tag_weapon") + weapon_reach);
        let reach = vertex_reach(lower).max(tag_reach(lower, "tag_torso") + above_waist);
        Self { parts, weapon, height, reach, weapon_reach, colors }
    }
}

/// An average is muddy, and a speck of it would be lost on the floor.
fn vivid(color: Vec3) -> [u8; 4] {
    let saturated = Vec3::splat(color.element_sum() / 3.0).lerp(color, 1.6).max(Vec3::ZERO);
    let brightened = saturated * (215.0 / saturated.max_element().max(1.0)).min(1.8);
    brightened.extend(255.0).to_array().map(|channel| channel as u8)
}

fn vertex_reach(model: &Model) -> f32 {
    let vertices = model.surfaces().iter().flat_map(|surface| surface.vertices());
    let squared =
        vertices.map(|vertex| vertex.position.iter().map(|&n| i32::from(n).pow(2) as u32).sum::<u32>());
    (squared.max().unwrap_or(0) as f32).sqrt() / 64.0
}

fn tag_reach(model: &Model, tag: &str) -> f32 {
    let origins = (0..model.frame_count() as u32).filter_map(|frame| model.tag(tag, frame));
    origins.map(|tag| Vec3::from(tag.translation).length()).fold(0.0, f32::max)
}
