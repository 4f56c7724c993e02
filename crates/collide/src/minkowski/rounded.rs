//! A box with round corners. A box is one with no radius, a circle is one whose core is a point, and an upright
//! capsule is one whose core has no width. The Minkowski difference of two of them is another.

use core::cmp::Ordering;

use super::{Difference, Entry, FAR, Feature, Grazing, Nearest, widen, widen_radius};
use crate::dvec2::{DVec2, ToF64, sqrt};
use crate::{Aabb, Shape};

/// Every point within `radius` of the core, which is the box from `min` to `max`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounded {
    pub min: DVec2,
    pub max: DVec2,
    pub radius: f64,
}

impl Rounded {
    /// `shape` must not be empty.
    #[inline(always)]
    pub fn of(shape: Shape) -> Self {
        match shape {
            Shape::Aabb(Aabb { min, max }) => Self { min: widen(min), max: widen(max), radius: 0.0 },
            Shape::Circle(circle) => {
                Self { radius: widen_radius(circle.radius), ..Self::point(circle.center.to_f64()) }
            }
        }
    }

    #[inline(always)]
    pub fn point(at: DVec2) -> Self {
        Self { min: at, max: at, radius: 0.0 }
    }

    /// The offsets by which `self` could move to meet `other`: their Minkowski difference. Its normals are
    /// `other`'s.
    #[inline(always)]
    pub fn offsets_meeting(&self, other: &Self) -> Self {
        Self { min: other.min - self.max, max: other.max - self.min, radius: self.radius + other.radius }
    }

    /// The f32 box that meets every f32 box that this shape does.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb::new((self.min - self.radius).to_f32(), (self.max + self.radius).to_f32())
    }

    /// The shape less `skin` all round: off the radius if there is enough of that, and otherwise off the core.
    #[inline(always)]
    pub fn inset(&self, skin: DVec2) -> Self {
        let thickest = skin.max_element();
        if self.radius > 2.0 * thickest {
            return Self { radius: self.radius - thickest, ..*self };
        }
        let skin = skin.min((self.max - self.min) * 0.5);
        Self { min: self.min + skin, max: (self.max - skin).max(self.min + skin), radius: self.radius }
    }

    #[inline(always)]
    pub fn reach(&self, direction: DVec2) -> f64 {
        DVec2::select(direction.cmpgt(DVec2::ZERO), self.max, self.min).dot(direction) + self.radius
    }

    /// From the nearest point of the core to the origin.
    #[inline(always)]
    fn away_from_core(&self) -> DVec2 {
        -DVec2::ZERO.clamp(self.min, self.max)
    }

    /// The point of the boundary that has the outward `normal`. On a face, that is the middle of the stretch
    /// that lies opposite the core of `facing`.
    #[inline(always)]
    pub fn boundary_point(&self, normal: DVec2, facing: &Self) -> DVec2 {
        let (from, to) = (facing.min.clamp(self.min, self.max), facing.max.clamp(self.min, self.max));
        // An endless stretch has no middle, so take its point nearest to zero.
        let endless = (to - from).cmpge(DVec2::splat(FAR * 0.5));
        let middle = DVec2::select(endless, DVec2::ZERO.clamp(from, to), (from + to) * 0.5);
        let low_or_middle = DVec2::select(normal.cmplt(DVec2::ZERO), self.min, middle);
        DVec2::select(normal.cmpgt(DVec2::ZERO), self.max, low_or_middle) + normal * self.radius
    }
}

impl Difference for Rounded {
    #[inline(always)]
    fn translated(&self, offset: DVec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset, radius: self.radius }
    }

    fn side(&self) -> Ordering {
        if self.min.max(-self.max).max_element() < 0.0 {
            return Ordering::Less;
        }
        self.away_from_core().length_squared().total_cmp(&(self.radius * self.radius))
    }

    #[inline(always)]
    fn nearest(&self) -> Nearest {
        let away = self.away_from_core();
        let squared = away.length_squared();
        if squared > 0.0 {
            let length = sqrt(squared);
            return Nearest { distance: length - self.radius, normal: away / length };
        }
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
        let (low, high) = (self.min - self.radius, self.max + self.radius);
        let x = slab(low.x, high.x, direction.x, grazing)?;
        let y = slab(low.y, high.y, direction.y, grazing)?;
        let (enter, exit) = (x.0.max(y.0), x.1.min(y.1));
        let passes_through = match grazing {
            Grazing::Hits => enter <= exit && exit >= 0.0,
            Grazing::Misses => enter < exit && exit > 0.0,
        };
        if !passes_through {
            return None;
        }

        // The ray is in the square-cornered box. If that is beside a corner of the core, only the arc there
        // can be hit: every way on to the rest of the shape leads through it.
        let by_x = x.0 >= y.0;
        if self.radius > 0.0 {
            let at = direction * enter.max(0.0);
            let mut corner = at.clamp(self.min, self.max);
            let mut beside = corner.cmpne(at);
            if enter >= 0.0 {
                // Rounding in `at` must not hide which face was crossed.
                let axis = usize::from(!by_x);
                corner[axis] = if direction[axis] > 0.0 { self.min[axis] } else { self.max[axis] };
                beside.set(axis, true);
            }
            if beside.all() {
                return circle_entry(corner, self.radius, direction, grazing);
            }
        }
        if enter < 0.0 {
            let normal = self.nearest().normal;
            let away = self.away_from_core();
            let outward = if away == DVec2::ZERO { normal } else { away };
            return (outward.dot(direction) < 0.0).then_some(Entry {
                t: 0.0,
                normal,
                feature: Feature::Inside,
            });
        }
        let against = -direction.signum();
        Some(Entry {
            t: enter,
            normal: if by_x { DVec2::new(against.x, 0.0) } else { DVec2::new(0.0, against.y) },
            feature: if x.0 == y.0 { Feature::Corner } else { Feature::Face },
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
        let within = match grazing {
            Grazing::Hits => low <= 0.0 && 0.0 <= high,
            Grazing::Misses => low < 0.0 && 0.0 < high,
        };
        return within.then_some((f64::NEG_INFINITY, f64::INFINITY));
    }
    // Dividing, unlike multiplying by a reciprocal, gives equal times wherever the exact ones are equal.
    let (a, b) = (low / speed, high / speed);
    Some(if a < b { (a, b) } else { (b, a) })
}

/// [`Difference::entry`] for a circle whose centre is not the origin.
#[inline(always)]
fn circle_entry(center: DVec2, radius: f64, direction: DVec2, grazing: Grazing) -> Option<Entry> {
    let approach = center.dot(direction);
    let aside = center.perp_dot(direction);
    let speed_squared = direction.length_squared();
    // The quadratic's discriminant, in the form that keeps its precision when the circle is far away.
    let discriminant = radius * radius * speed_squared - aside * aside;
    let on_course = if grazing == Grazing::Hits { discriminant >= 0.0 } else { discriminant > 0.0 };
    if !(on_course & (approach > 0.0)) {
        return None;
    }
    let clearance = center.length_squared() - radius * radius;
    if clearance <= 0.0 {
        return Some(Entry { t: 0.0, normal: -center / center.length(), feature: Feature::Inside });
    }
    let root = sqrt(discriminant);
    let normal = if radius > 0.0 {
        (direction.perp() * aside - direction * root) / (speed_squared * radius)
    } else {
        -direction / sqrt(speed_squared)
    };
    Some(Entry { t: clearance / (approach + root), normal, feature: Feature::Arc })
}
