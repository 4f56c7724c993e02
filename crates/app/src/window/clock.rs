//! Turns wall-clock time into fixed ticks.

use std::time::Duration;

use arena::TICK_SECONDS;

/// Time beyond this in one frame is a stall, and is dropped.
const MAX_FRAME_SECONDS: f32 = 0.25;
/// After this much ticking in one frame the game slows down, so that the window stays responsive.
const TICKING_BUDGET: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Clock {
    /// Time not yet simulated, in ticks.
    owed: f32,
}

impl Clock {
    /// Adds `seconds` at `speed`, and calls `tick` for each tick that is then due. `tick` returns how long it took,
    /// and this returns how many ran.
    pub fn advance<E>(
        &mut self,
        seconds: f32,
        speed: f32,
        mut tick: impl FnMut() -> Result<Duration, E>,
    ) -> Result<u32, E> {
        self.owed += seconds.min(MAX_FRAME_SECONDS) * speed / TICK_SECONDS;
        let mut ticks = 0;
        let mut spent = Duration::ZERO;
        while self.owed >= 1.0 && spent < TICKING_BUDGET {
            self.owed -= 1.0;
            spent += tick()?;
            ticks += 1;
        }
        // What could not be simulated is dropped, and the newest tick is shown as it is.
        self.owed = self.owed.min(1.0);
        Ok(ticks)
    }

    /// How far drawing is from the previous tick to the newest.
    pub fn alpha(&self) -> f32 {
        self.owed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(clock: &mut Clock, seconds: f32, speed: f32, cost_ms: u64) -> u32 {
        clock.advance(seconds, speed, || Ok::<_, ()>(Duration::from_millis(cost_ms))).unwrap()
    }

    #[test]
    fn a_second_is_sixty_ticks_at_any_frame_rate() {
        for rate in [7, 30, 60, 144, 1000] {
            let mut clock = Clock::default();
            let total: u32 = (0..rate).map(|_| ticks(&mut clock, 1.0 / rate as f32, 1.0, 0)).sum();
            assert!((total as f32 + clock.alpha() - 60.0).abs() < 0.01, "{rate} Hz: {total}");
        }
    }

    #[test]
    fn slow_motion_shows_between_ticks() {
        let mut clock = Clock::default();
        assert_eq!(ticks(&mut clock, TICK_SECONDS, 0.25, 0), 0);
        assert!((clock.alpha() - 0.25).abs() < 1e-6);
    }

    #[test]
    fn a_stall_is_dropped() {
        let mut clock = Clock::default();
        assert!((14..=15).contains(&ticks(&mut clock, 30.0, 1.0, 0)));
        assert_eq!(ticks(&mut clock, TICK_SECONDS, 1.0, 0), 1);
    }

    #[test]
    fn slow_ticks_slow_the_game_and_never_pile_up() {
        let mut clock = Clock::default();
        assert!((0..100).all(|_| ticks(&mut clock, 0.06, 1.0, 50) == 1));
        assert!(ticks(&mut clock, TICK_SECONDS, 1.0, 0) <= 2);
    }
}
