//! Finds free places for many actors at once.

use md3::glam::Vec2;

use crate::BODY_RADIUS;
use crate::actor::body::Body;
use crate::crowd::grid::Cells;
use crate::level::Level;
use crate::random::Random;

const BODY_WIDTH: f32 = 2.0 * BODY_RADIUS;
const MAX_PLOTS: f32 = (1 << 25) as f32;
const RANDOM_TRIES: usize = 64;

/// The floor cut into plots that hold one body each. It places a million bots without comparing any two.
pub struct Plots {
    /// Of the arena when they were laid out. It may have grown since.
    size: Vec2,
    cells: Cells,
    taken: Vec<bool>,
    /// Every plot before this one has been tried in order.
    next_in_order: usize,
    /// The plots taken, and `next_in_order`, since the last commit.
    uncommitted: (Vec<usize>, usize),
}

impl Plots {
    pub fn new(size: Vec2, bodies: &[Body]) -> Self {
        let side = (size.element_product() / MAX_PLOTS).sqrt().max(BODY_WIDTH + 2.0);
        let cells = Cells::new(size, side);
        let mut taken = vec![false; cells.count()];
        for body in bodies.iter().filter(|body| body.alive) {
            cells.mark(&mut taken, body.circle().bounds());
        }
        Self { size, cells, taken, next_in_order: 0, uncommitted: (Vec::new(), 0) }
    }

    /// A random free place, or `None` when there is none left.
    pub fn take(&mut self, level: &Level, random: &mut Random) -> Option<Vec2> {
        let count = self.taken.len();
        for _ in 0..RANDOM_TRIES {
            if let Some(position) = self.try_plot(random.below(count as u32) as usize, level, random) {
                return Some(position);
            }
        }
        while self.next_in_order < count {
            self.next_in_order += 1;
            if let Some(position) = self.try_plot(self.next_in_order - 1, level, random) {
                return Some(position);
            }
        }
        None
    }

    /// A random place, free or not.
    pub fn anywhere(&self, random: &mut Random) -> Vec2 {
        (random.point() * 2.0 - 1.0) * (self.size / 2.0 - BODY_RADIUS)
    }

    /// Keeps what has been taken so far.
    pub fn commit(&mut self) {
        self.uncommitted = (Vec::new(), self.next_in_order);
    }

    /// Gives back what has been taken since the last commit.
    pub fn roll_back(&mut self) {
        self.uncommitted.0.drain(..).for_each(|plot| self.taken[plot] = false);
        self.next_in_order = self.uncommitted.1;
    }

    fn try_plot(&mut self, plot: usize, level: &Level, random: &mut Random) -> Option<Vec2> {
        if self.taken[plot] {
            return None;
        }
        let lowest = self.cells.corner(plot) + BODY_RADIUS;
        // The edge may cut a plot short, and in an arena of the least width it cuts them all.
        let highest = (self.size / 2.0 - BODY_RADIUS).max(lowest);
        let position = (lowest + random.point() * (self.cells.side() - BODY_WIDTH)).min(highest);
        level.has_room_within(self.size, position).then(|| {
            self.taken[plot] = true;
            self.uncommitted.0.push(plot);
            position
        })
    }
}
