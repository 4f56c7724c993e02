//! The way that a mover goes when it has an up: through the air, along the ground, and up and down steps.

use super::ground::{Footing, Walker};
use crate::dvec2::{DVec2, max, min};
use crate::scene::{MAX_TURNS, Route, Stop, deflected};

/// A step up goes no further ahead than this many of the mover's widths, so that it lands on the stair that it met.
const STRIDE_PER_WIDTH: f64 = 0.25;

impl Walker<'_> {
    /// Lays `route` for a mover that starts on `ground`, tells `touch` what is in its way, and returns the ground at
    /// the end.
    pub fn go(
        &self,
        route: &mut Route,
        ground: Option<Footing>,
        touch: &mut dyn FnMut(&Stop),
    ) -> Option<Footing> {
        let (up, mut left) = (self.gait.up, self.motion);
        let mut ground = ground.filter(|_| self.rise <= 0.0);
        if ground.is_none() && self.rise == 0.0 {
            ground = self.ground_below(route.end, 0.0).map(|(_, ground)| ground);
        }
        if let Some(ground) = ground.or_else(|| self.fly(route, &mut left, touch)) {
            let mut fall = up * left.dot(up);
            let ground = self.walk(route, ground, left.dot(self.gait.side()), touch);
            if let Some(ground) = ground.or_else(|| self.fly(route, &mut fall, touch)) {
                return Some(ground);
            }
        }
        self.ground_below(route.end, 0.0).map(|(_, ground)| ground)
    }

    /// Slides by `motion` until it lands. `motion` is then what is left.
    fn fly(&self, route: &mut Route, motion: &mut DVec2, touch: &mut dyn FnMut(&Stop)) -> Option<Footing> {
        let (up, mut landing) = (self.gait.up, None);
        self.body.steer(route, *motion, &mut |stop, wish, at| {
            let (rise, step) = (wish.dot(up), deflected(wish, stop.normal));
            landing = if self.rise <= 0.0 { self.footing(stop, at) } else { None };
            if landing.is_some() {
                *motion = wish;
                return DVec2::ZERO;
            }
            touch(stop);
            let is_steep = stop.normal.dot(up) > 0.0 && !self.gait.is_ground(stop.normal);
            if !is_steep || (wish - up * rise).dot(stop.normal) >= 0.0 {
                step
            } else if rise > 0.0 {
                // Running at a steep slope adds nothing to a jump, and takes nothing from a fall.
                step * (rise / max(step.dot(up), rise))
            } else {
                deflected(up * rise, stop.normal)
            }
        });
        landing
    }

    /// Goes the length of `run` along the ground, and returns the ground that it is still on.
    fn walk(
        &self,
        route: &mut Route,
        mut ground: Footing,
        run: f64,
        touch: &mut dyn FnMut(&Stop),
    ) -> Option<Footing> {
        let (ahead, mut left) = (self.gait.side() * run.signum(), run.abs());
        let start = route.end;
        for _ in 0..MAX_TURNS {
            let follows = self.gait.snap_distance > 0.0 || ground.normal.dot(ahead) <= 0.0;
            let step = if follows { ground.normal.perp() * -run.signum() } else { ahead } * left;
            let Some(stop) = (left > 0.0).then(|| self.body.first_stop(route.end, step)).flatten() else {
                route.turn_after(step);
                return self.snap(route, step);
            };
            route.turn_after(stop.travel);
            left *= 1.0 - stop.t;
            if self.gait.is_ground(stop.normal) {
                touch(&stop);
                ground = Footing::on(stop.obstacle, stop.normal);
                continue;
            }
            let blocked_at = route.end;
            let Some(below) = self.snap(route, stop.travel) else {
                touch(&stop);
                return None;
            };
            // If it had run on past the top of a ramp, the way may be clear from the ground.
            let was_aloft = (blocked_at - route.end).dot(self.gait.up) > self.tolerance();
            if was_aloft {
                ground = below;
            } else if let Some((legs @ [rise, stride, drop], stair)) =
                self.step_up(route.end, &below, ahead, left)
            {
                left = max(left - stride.dot(ahead), 0.0);
                // Up stairs that are all but a wall, the next one waits for the next step.
                if (route.end + rise + drop - start).dot(self.gait.up)
                    > self.gait.step_height + run.abs() - left + self.tolerance()
                {
                    return Some(below);
                }
                legs.into_iter().for_each(|leg| route.turn_after(leg));
                ground = stair;
            } else {
                touch(&stop);
                return Some(below);
            }
        }
        self.snap(route, DVec2::ZERO)
    }

    /// Comes down to the ground after `travel` along it: by what that rose, by the snap distance, and by what a ramp
    /// has fallen away.
    #[inline]
    fn snap(&self, route: &mut Route, travel: DVec2) -> Option<Footing> {
        let (up, side) = (self.gait.up, self.gait.side());
        let run = if self.gait.snap_distance > 0.0 { travel.dot(side) } else { 0.0 };
        let reach = max(travel.dot(up), 0.0) + self.gait.snap_distance;
        let (drop, ground) = self.ground_below(route.end, reach + run.abs() * self.gait.max_gradient())?;
        let beyond = -drop.dot(up) - reach - self.tolerance();
        if beyond * ground.normal.dot(up) > max(run * ground.normal.dot(side), 0.0) {
            return None;
        }
        route.turn_after(drop);
        Some(ground)
    }

    /// The way up from the offset `at`, `ahead` by some of what is `left`, and down, if that ends on a stair low enough.
    fn step_up(&self, at: DVec2, from: &Footing, ahead: DVec2, left: f64) -> Option<([DVec2; 3], Footing)> {
        let (up, height) = (self.gait.up, self.gait.step_height);
        if height == 0.0 {
            return None;
        }
        let rise = up * (height + self.tolerance());
        let rise = self.body.first_stop(at, rise).map_or(rise, |stop| stop.travel);
        let stride = ahead * min(left, self.body.solid.width(ahead) * STRIDE_PER_WIDTH);
        let stride = match self.body.first_stop(at + rise, stride) {
            Some(stop) => Some(stop.travel).filter(|travel| travel.dot(ahead) > self.tolerance())?,
            None => stride,
        };
        let above = at + rise + stride;
        let landing = self.body.first_stop(above, -rise - up * self.tolerance())?;
        let (drop, stair) = (landing.travel, self.tread(&landing, above + landing.travel)?);
        if self.height(&stair, above + drop) - self.height(from, at) > height + self.tolerance() {
            return None;
        }
        Some(([rise, stride, drop], stair))
    }
}
