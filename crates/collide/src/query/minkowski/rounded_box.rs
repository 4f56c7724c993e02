//! A box with round corners. A box is one with no radius, a circle is one whose core is a point, and an upright
//! capsule is one whose core has no width. The Minkowski difference of two of them is another.

use core::cmp::Ordering;

use super::{Difference, Entry, Feature, Grazing, Nearest};
use crate::math::{DVec2, FAR, max, min, sqrt};
use crate::shape::Aabb;

/// Every point within `radius` of the core, which is the box from `min` to `max`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundedBox {
    pub min: DVec2,
    pub max: DVec2,
    pub radius: f64,
}

impl RoundedBox {
    /// The offsets by which `self` could move to meet `other`: their Minkowski difference.
    #[inline(always)]
    pub fn difference(&self, other: &Self) -> Self {
        let min = other.min - self.max;
        let max = other.max - self.min;
        let radius = self.radius + other.radius;
        Self { min, max, radius }
    }

    /// The f32 box that meets every f32 box that this shape does.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb::new((self.min - self.radius).to_f32(), (self.max + self.radius).to_f32())
    }

    /// The full width and height.
    #[inline(always)]
    pub fn size(&self) -> DVec2 {
        self.max - self.min + 2.0 * self.radius
    }

    #[inline(always)]
    pub fn center(&self) -> DVec2 {
        (self.min + self.max) * 0.5
    }

    /// The shape less `skin` all round: off the radius if there is enough of that, and otherwise off the core.
    #[inline(always)]
    pub fn inset(&self, skin: DVec2) -> Self {
        let thickest = skin.max_element();
        if self.radius > 2.0 * thickest {
            return Self { radius: self.radius - thickest, ..*self };
        }
        let skin = skin.min((self.max - self.min) * 0.5);
        let min = self.min + skin;
        Self { min, max: (self.max - skin).max(min), radius: self.radius }
    }

    /// How far the shape reaches along the unit `direction`.
    #[inline(always)]
    pub fn reach(&self, direction: DVec2) -> f64 {
        let farthest_corner = DVec2::select(direction.cmpgt(DVec2::ZERO), self.max, self.min);
        farthest_corner.dot(direction) + self.radius
    }

    /// The point of the boundary that has the outward `normal`. On a face, that is the middle of the stretch
    /// that lies opposite the core of `facing`.
    #[inline(always)]
    pub fn boundary_point(&self, normal: DVec2, facing: &Self) -> DVec2 {
        if self.min == self.max {
            // A circle has no face.
            return self.min + normal * self.radius;
        }
        let from = facing.min.clamp(self.min, self.max);
        let to = facing.max.clamp(self.min, self.max);
        // An endless stretch has no middle, so take its point nearest to zero.
        let is_endless = (to - from).cmpge(DVec2::splat(FAR * 0.5));
        let middle = DVec2::select(is_endless, DVec2::ZERO.clamp(from, to), (from + to) * 0.5);
        let low_or_middle = DVec2::select(normal.cmplt(DVec2::ZERO), self.min, middle);
        DVec2::select(normal.cmpgt(DVec2::ZERO), self.max, low_or_middle) + normal * self.radius
    }

    /// The vector from the nearest point of the core to the origin.
    #[inline(always)]
    fn away_from_core(&self) -> DVec2 {
        -DVec2::ZERO.clamp(self.min, self.max)
    }

    /// The corner of the core beside which the ray is at the time `enter`, when it crosses a face on `axis` of the
    /// square-cornered box; `None` if it is then level with a side.
    #[inline(always)]
    fn corner_beside(&self, direction: DVec2, enter: f64, axis: usize) -> Option<DVec2> {
        let at = direction * max(enter, 0.0);
        let mut corner = at.clamp(self.min, self.max);
        let mut is_beside = corner.cmpne(at);
        if enter >= 0.0 {
            // Rounding in `at` must not hide which face was crossed.
            corner[axis] = if direction[axis] > 0.0 { self.min[axis] } else { self.max[axis] };
            is_beside.set(axis, true);
        }
        is_beside.all().then_some(corner)
    }

    /// The entry of a ray that starts inside, if it leads deeper.
    #[inline(always)]
    fn entry_from_inside(&self, direction: DVec2) -> Option<Entry> {
        let normal = self.nearest().normal;
        let away = self.away_from_core();
        let outward = if away == DVec2::ZERO { normal } else { away };
        (outward.dot(direction) < 0.0).then_some(Entry::from_inside(normal))
    }
}

impl Difference for RoundedBox {
    #[inline(always)]
    fn translated(&self, offset: DVec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset, radius: self.radius }
    }

    fn sign(&self) -> Ordering {
        let is_inside_core = self.min.max(-self.max).max_element() < 0.0;
        if is_inside_core {
            return Ordering::Less;
        }
        self.away_from_core().length_squared().total_cmp(&(self.radius * self.radius))
    }

    #[inline(always)]
    fn nearest(&self) -> Nearest {
        let away = self.away_from_core();
        let length_squared = away.length_squared();
        if length_squared > 0.0 {
            let length = sqrt(length_squared);
            return Nearest { distance: length - self.radius, normal: away / length };
        }
        // The origin is in the core, and leaves by the nearest face.
        let gaps = self.min.max(-self.max);
        let signs = DVec2::select(self.min.cmpge(-self.max), DVec2::NEG_ONE, DVec2::ONE);
        let normal = if gaps.x >= gaps.y { DVec2::new(signs.x, 0.0) } else { DVec2::new(0.0, signs.y) };
        Nearest { distance: gaps.max_element() - self.radius, normal }
    }

    #[inline(always)]
    fn entry(&self, direction: DVec2, grazing: Grazing) -> Option<Entry> {
        if self.min == self.max && self.min != DVec2::ZERO {
            return circle_entry(self.min, self.radius, direction, grazing);
        }
        // First as if the corners were square: the ray is inside from the later entry to the earlier exit.
        let low = self.min - self.radius;
        let high = self.max + self.radius;
        let (enter_x, exit_x) = slab(low.x, high.x, direction.x, grazing)?;
        let (enter_y, exit_y) = slab(low.y, high.y, direction.y, grazing)?;
        let enter = max(enter_x, enter_y);
        let exit = min(exit_x, exit_y);
        let passes_through = match grazing {
            Grazing::Hits => enter <= exit && exit >= 0.0,
            Grazing::Misses => enter < exit && exit > 0.0,
        };
        if !passes_through {
            return None;
        }

        // Beside a corner of the core only the arc can be hit: every way on to the rest of the shape leads through it.
        let crosses_x = enter_x >= enter_y;
        if self.radius > 0.0
            && let Some(corner) = self.corner_beside(direction, enter, usize::from(!crosses_x))
        {
            return circle_entry(corner, self.radius, direction, grazing);
        }
        if enter < 0.0 {
            return self.entry_from_inside(direction);
        }
        let against = -direction.signum();
        Some(Entry {
            t: enter,
            normal: if crosses_x { DVec2::new(against.x, 0.0) } else { DVec2::new(0.0, against.y) },
            feature: if enter_x == enter_y { Feature::Corner } else { Feature::Face },
        })
    }

    fn exit(&self, direction: DVec2) -> f64 {
        let faces =
            DVec2::select(direction.cmpgt(DVec2::ZERO), self.max + self.radius, self.min - self.radius);
        let to_faces = DVec2::select(direction.cmpeq(DVec2::ZERO), DVec2::INFINITY, faces / direction);
        let beyond = to_faces.min_element();
        // That leaves the square-cornered box. Looking back from there finds the arc, if there is one.
        let back = self.translated(-direction * beyond).entry(-direction, Grazing::Hits);
        beyond - back.map_or(0.0, |entry| entry.t)
    }
}

/// The times at which a point leaving zero at `speed` enters and leaves `low..=high`.
#[inline(always)]
fn slab(low: f64, high: f64, speed: f64, grazing: Grazing) -> Option<(f64, f64)> {
    if speed == 0.0 {
        let is_within = match grazing {
            Grazing::Hits => low <= 0.0 && 0.0 <= high,
            Grazing::Misses => low < 0.0 && 0.0 < high,
        };
        return is_within.then_some((f64::NEG_INFINITY, f64::INFINITY));
    }
    // Dividing, unlike multiplying by a reciprocal, gives equal times wherever the exact ones are equal.
    let at_low = low / speed;
    let at_high = high / speed;
    Some(if at_low < at_high { (at_low, at_high) } else { (at_high, at_low) })
}

/// [`Difference::entry`] for a circle whose centre is not the origin.
#[inline(always)]
fn circle_entry(center: DVec2, radius: f64, direction: DVec2, grazing: Grazing) -> Option<Entry> {
    let approach = center.dot(direction);
    let aside = center.perp_dot(direction);
    let speed_squared = direction.length_squared();
    // The quadratic's discriminant, in the form that keeps its precision when the circle is far away.
    let discriminant = radius * radius * speed_squared - aside * aside;
    let is_on_course = if grazing == Grazing::Hits { discriminant >= 0.0 } else { discriminant > 0.0 };
    if !(is_on_course & (approach > 0.0)) {
        return None;
    }
    let clearance = center.length_squared() - radius * radius;
    if clearance <= 0.0 {
        return Some(Entry::from_inside(-center / center.length()));
    }
    let root = sqrt(discriminant);
    let normal = if radius > 0.0 {
        (direction.perp() * aside - direction * root) / (speed_squared * radius)
    } else {
        -direction / sqrt(speed_squared)
    };
    Some(Entry { t: clearance / (approach + root), normal, feature: Feature::Arc })
}
