//! Short names for shapes, seeded random ones, and comparisons.

use collide::{Aabb, Circle, Shape, Vec2};

pub fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

/// The box over an x range and a y range.
pub fn rect([left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Shape {
    Aabb::new(v(left, bottom), v(right, top)).into()
}

pub fn disc(x: f32, y: f32, radius: f32) -> Shape {
    Circle::new(v(x, y), radius).into()
}

/// The largest coordinate of `shape`, times epsilon: one or two ulps.
pub fn ulp(shape: &Shape) -> f32 {
    let bounds = shape.bounds();
    bounds.min.abs().max(bounds.max.abs()).max_element() * f32::EPSILON
}

/// `shape` less `margin` all round.
pub fn shrunk(shape: Shape, margin: f32) -> Shape {
    match shape {
        Shape::Aabb(aabb) => aabb.expanded(-margin).into(),
        Shape::Circle(circle) => Circle::new(circle.center, circle.radius - margin).into(),
    }
}

#[track_caller]
pub fn assert_near(actual: Vec2, expected: Vec2, tolerance: f32) {
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual} is not within {tolerance} of {expected}");
}

/// One of the four quarter turns or their mirror images. All are exact.
#[derive(Clone, Copy, Debug)]
pub struct Turn(u8);

impl Turn {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub fn v(self, x: f32, y: f32) -> Vec2 {
        (0..self.0 % 4).fold(v(if self.0 < 4 { x } else { -x }, y), |vector, _| vector.perp())
    }

    pub fn shape(self, shape: Shape) -> Shape {
        match shape {
            Shape::Aabb(Aabb { min, max }) => {
                let (a, b) = (self.v(min.x, min.y), self.v(max.x, max.y));
                Aabb::new(a.min(b), a.max(b)).into()
            }
            Shape::Circle(Circle { center, radius }) => {
                Circle::new(self.v(center.x, center.y), radius).into()
            }
        }
    }

    pub fn rect(self, x: [f32; 2], y: [f32; 2]) -> Shape {
        self.shape(rect(x, y))
    }

    pub fn disc(self, x: f32, y: f32, radius: f32) -> Shape {
        self.shape(disc(x, y, radius))
    }
}

/// splitmix64.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From `low` to `high`, both included.
    pub fn int(&mut self, low: i32, high: i32) -> i32 {
        low + (self.bits() % (high - low + 1) as u64) as i32
    }

    pub fn one_in(&mut self, odds: i32) -> bool {
        self.int(1, odds) == 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.bits() as usize % choices.len()]
    }

    pub fn float(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn point(&mut self, reach: f32) -> Vec2 {
        v(self.float(-reach, reach), self.float(-reach, reach))
    }

    /// A box or a circle within `reach` of `about`, from a tenth of `most` to `most` in radius.
    pub fn shape(&mut self, about: Vec2, reach: f32, most: f32) -> Shape {
        let (center, half) =
            (about + self.point(reach), v(self.float(0.1, 1.0), self.float(0.1, 1.0)) * most);
        if self.one_in(2) {
            Aabb::from_center(center, half).into()
        } else {
            Circle::new(center, half.x).into()
        }
    }

    /// A box or a circle of positive size with whole coordinates.
    pub fn whole_shape(&mut self, reach: i32, most: i32) -> Shape {
        let [x, y] = [(); 2].map(|()| self.int(-reach, reach) as f32);
        let [w, h] = [(); 2].map(|()| self.int(1, most) as f32);
        if self.one_in(2) { rect([x, x + w], [y, y + h]) } else { disc(x, y, w) }
    }

    /// An ordinary number, one at an edge of f32, or any bits at all.
    pub fn hostile(&mut self) -> f32 {
        const EDGES: [f32; 10] = [
            0.0,
            1.0,
            f32::NAN,
            f32::INFINITY,
            f32::MAX,
            f32::MIN_POSITIVE,
            1e-45,
            1e-22,
            2e19,
            16_777_216.0,
        ];
        match self.int(0, 9) {
            0..=3 => self.pick(&EDGES) * self.pick(&[1.0, -1.0]),
            4 => f32::from_bits(self.bits() as u32),
            5 => self.float(-3.0, 3.0),
            _ => self.int(-3, 3) as f32,
        }
    }

    pub fn hostile_point(&mut self) -> Vec2 {
        v(self.hostile(), self.hostile())
    }

    /// Mostly the right way round, so that not nearly all are empty.
    pub fn hostile_box(&mut self) -> Aabb {
        let (a, b) = (self.hostile_point(), self.hostile_point());
        if self.one_in(8) { Aabb::new(a, b) } else { Aabb::new(a.min(b), a.max(b)) }
    }

    pub fn hostile_shape(&mut self) -> Shape {
        if self.one_in(2) {
            return self.hostile_box().into();
        }
        let radius = self.hostile();
        Circle::new(self.hostile_point(), if self.one_in(4) { radius } else { radius.abs() }).into()
    }
}
