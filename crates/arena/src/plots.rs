//! Finds free places for many actors at once.

use md3::glam::Vec2;

use crate::BODY_RADIUS;
use crate::body::Body;
use crate::grid::Cells;
use crate::level::Level;
use crate::random::Random;

const BODY_WIDTH: f32 = 2.0 * BODY_RADIUS;
const MAX_PLOTS: f32 = (1 << 25) as f32;
const RANDOM_TRIES: usize = 64;

/// The floor cut into plots that hold one body each. It places a million bots without comparing any two.
pub struct Plots<'a> {
    level: &'a Level,
    cells: Cells,
    taken: Vec<bool>,
    /// Every plot before this one has been tried in order.
    next_in_order: usize,
}

impl<'a> Plots<'a> {
    pub fn new(level: &'a Level, bodies: &[Body]) -> Self {
        let side = (level.size().element_product() / MAX_PLOTS).sqrt().max(BODY_WIDTH + 2.0);
        let cells = Cells::new(level.size(), side);
        let mut taken = vec![false; cells.count()];
        for body in bodies.iter().filter(|body| body.alive) {
            cells.mark(&mut taken, body.circle().bounds());
        }
        Self { level, cells, taken, next_in_order: 0 }
    }

    /// A random free place, or `None` when there is none left.
    pub fn take(&mut self, random: &mut Random) -> Option<Vec2> {
        let count = self.taken.len();
        for _ in 0..RANDOM_TRIES {
            if let Some(position) = self.try_plot(random.below(count as u32) as usize, random) {
                return Some(position);
            }
        }
        while self.next_in_order < count {
            self.next_in_order += 1;
            if let Some(position) = self.try_plot(self.next_in_order - 1, random) {
                return Some(position);
            }
        }
        None
    }

    fn try_plot(&mut self, plot: usize, random: &mut Random) -> Option<Vec2> {
        if self.taken[plot] {
            return None;
        }
        let position =
            self.cells.corner(plot) + BODY_RADIUS + random.point() * (self.cells.side() - BODY_WIDTH);
        self.taken[plot] = self.level.has_room(position);
        self.taken[plot].then_some(position)
    }
}
