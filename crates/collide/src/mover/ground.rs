//! What counts as ground.

use super::Body;
use super::settings::Gait;
use crate::Ray;
use crate::dvec2::{DVec2, ToF64, max};
use crate::minkowski::{Feature, Solid, narrow};
use crate::scene::{Cast, Stop};

/// How far past an edge to look for the tread, in the mover's widths.
const TREAD_PER_WIDTH: f64 = 1.0 / 128.0;

/// A sharp wedge holds a shape higher than rounding alone would, by up to this many tolerances.
const WEDGE_TOLERANCES: f64 = 8.0;

/// Ground that the mover stands on.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub obstacle: usize,
    /// Never too steep.
    pub normal: DVec2,
    pub support: Support,
}

/// Where a [`Footing`] bears the mover.
#[derive(Clone, Copy)]
pub(super) enum Support {
    /// Where the obstacle has this normal.
    Facing(DVec2),
    /// On the edge of a tread at this height.
    Edge(f64),
}

impl Footing {
    #[inline(always)]
    pub fn on(obstacle: usize, normal: DVec2) -> Self {
        Self { obstacle, normal, support: Support::Facing(normal) }
    }

    /// Whether it meets the mover at an angle to the axes.
    #[inline]
    pub fn is_slanted(&self) -> bool {
        !matches!(self.support, Support::Facing(normal) if normal.x == 0.0 || normal.y == 0.0)
    }

    /// Which way to round the mover's place, so that it is seldom left in the ground.
    #[inline]
    pub fn lean(&self) -> DVec2 {
        if self.is_slanted() { self.normal } else { DVec2::ZERO }
    }
}

/// A mover that has an up, for the length of one step.
#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub body: &'a Body<'a>,
    pub gait: &'a Gait,
    /// What it was asked to do, and the parts of that along the gait's side and up.
    pub motion: DVec2,
    pub run: f64,
    pub rise: f64,
}

impl<'a> Walker<'a> {
    #[inline]
    pub fn new(body: &'a Body<'a>, gait: &'a Gait, motion: DVec2) -> Self {
        // With an up that is no axis, a level motion would otherwise round to a jump, and a fall to a crawl.
        let rounding = motion.abs().max_element() * f64::from(2.0 * f32::EPSILON);
        let [run, rise] = [gait.side(), gait.up]
            .map(|axis| motion.dot(axis))
            .map(|part| if part.abs() > rounding { part } else { 0.0 });
        Self { body, gait, motion, run, rise }
    }
    /// A gap under this is only rounding.
    #[inline(always)]
    pub fn tolerance(&self) -> f64 {
        2.0 * self.body.skin.max_element()
    }

    /// The ground within `reach` below the offset `from`, and the way down to it.
    #[inline]
    pub fn ground_below(&self, from: DVec2, reach: f64) -> Option<(DVec2, Footing)> {
        let stop = self.body.first_stop(from, self.gait.up * -(reach + self.tolerance()))?;
        Some((stop.travel, self.footing(&stop, from + stop.travel)?))
    }

    /// The ground, if any, for a mover that has come to `stop` at the offset `at`.
    #[inline]
    pub fn footing(&self, stop: &Stop, at: DVec2) -> Option<Footing> {
        if self.gait.is_ground(stop.normal) {
            Some(Footing::on(stop.obstacle, stop.normal))
        } else if stop.normal.dot(self.gait.up) > 0.0 {
            self.at_the_foot(stop, at).or_else(|| (self.rise <= 0.0).then(|| self.on_an_edge(stop, at))?)
        } else {
            None
        }
    }

    /// [`footing`](Self::footing), less the foot of a slope: climbing a hair's breadth up that is no step.
    pub fn tread(&self, stop: &Stop, at: DVec2) -> Option<Footing> {
        match self.gait.is_ground(stop.normal) {
            true => Some(Footing::on(stop.obstacle, stop.normal)),
            false => self.on_an_edge(stop, at),
        }
    }

    /// How high `footing` bears the mover at the offset `at`.
    pub fn height(&self, footing: &Footing, at: DVec2) -> f64 {
        match footing.support {
            Support::Facing(normal) => self.contact_point(footing.obstacle, normal, at).dot(self.gait.up),
            Support::Edge(height) => height,
        }
    }

    fn contact_point(&self, obstacle: usize, normal: DVec2, at: DVec2) -> DVec2 {
        let target = self.body.scene.view.obstacle(obstacle).solid();
        target.boundary_point(normal, &self.body.solid.translated(at))
    }

    /// What keeps the mover from sliding down a steep slope: the floor, or the other side of a wedge.
    fn at_the_foot(&self, slope: &Stop, at: DVec2) -> Option<Footing> {
        let (side, lean) = (self.gait.side(), slope.normal.dot(self.gait.side()));
        let downhill = slope.normal.perp() * -lean.signum();
        let other = self.body.first_stop(at, downhill * (self.tolerance() * WEDGE_TOLERANCES))?;
        if self.gait.is_ground(other.normal) {
            return Some(Footing::on(other.obstacle, other.normal));
        }
        let wedged = Footing { normal: self.gait.up, ..Footing::on(slope.obstacle, slope.normal) };
        (other.normal.dot(side) * lean <= 0.0).then_some(wedged)
    }

    /// A round mover meets the edge of a stair at a steep angle, and so does any mover a rounded stair. That is ground
    /// all the same if the tread is within a step of its feet, and it is either climbing on or has ground close below.
    /// So it rolls up and down stairs, and still slips off the edge of a cliff.
    fn on_an_edge(&self, stop: &Stop, at: DVec2) -> Option<Footing> {
        let Gait { up, step_height, snap_distance, .. } = *self.gait;
        let (shape, target) =
            (self.body.solid.translated(at), self.body.scene.view.obstacle(stop.obstacle).solid());
        let onwards = self.gait.side() * -stop.normal.dot(self.gait.side()).signum();
        let (feet, stair) =
            (shape.boundary_point(-up, &shape), max(step_height, snap_distance) + self.tolerance());
        let holds = |edge: DVec2| {
            let (rise, is_climbing) = ((edge - feet).dot(up), self.motion.dot(onwards) > 0.0);
            (is_climbing && rise <= step_height + self.tolerance())
                || (rise <= stair && self.surface_below(feet, stair).is_some())
        };
        // The edge is where they touch, or else the top of the obstacle.
        let inset = max(shape.width(onwards) * TREAD_PER_WIDTH, 4.0 * self.tolerance());
        let clearance = inset * (self.gait.max_gradient() + 1.0);
        let beyond =
            |edge: DVec2| self.surface_below(edge + onwards * inset + up * clearance, 2.0 * clearance);
        let is_tread = |normal: DVec2| self.gait.is_ground(normal);
        let (corner, top) =
            (target.boundary_point(stop.normal, &shape), target.boundary_point(up, &Solid::point(feet)));
        let edge = if stop.feature == Feature::Arc
            && holds(corner)
            && beyond(corner).is_none_or(|normal| is_tread(normal) || normal.dot(onwards) > 0.0)
        {
            corner
        } else {
            Some(top).filter(|top| holds(*top) && beyond(*top).is_some_and(is_tread))?
        };
        Some(Footing { obstacle: stop.obstacle, normal: up, support: Support::Edge(edge.dot(up)) })
    }

    /// The normal of the first surface within `reach` below `point`; zero if the point is in a body.
    fn surface_below(&self, point: DVec2, reach: f64) -> Option<DVec2> {
        let ray = Ray::new(narrow(point), narrow(-self.gait.up));
        let hit = Cast::ray(ray, reach as f32)?.first(self.body.scene)?.hit;
        Some(if hit.t > 0.0 { hit.normal.to_f64() } else { DVec2::ZERO })
    }
}
