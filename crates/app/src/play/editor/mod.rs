//! Building while the arena runs: picks, drags, adds and deletes things, with undo.
//!
//! Every change is an [`Event`], so a recording holds it, and its inverse is what undo applies.

mod grip;
mod thing;

use std::path::PathBuf;

use arena::{Change, Event, ObstacleMotion, Sim};
use glam::Vec2;
use grip::{Grip, Outline};
pub(crate) use thing::Kind;
use thing::Thing;

use crate::platform::Pointer;
use crate::platform::error::{Error, Result};
use crate::platform::output::{Output, Replace};
use crate::play::game::Game;
use crate::render::{Frame, Lens};

/// What the keys and the toolbar ask of the editor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edit {
    Add(Kind),
    Delete,
    SetMotion(Movement),
    Undo,
    Redo,
    Save,
}

/// The motions that the toolbar offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Movement {
    Still,
    Slide,
    Spin,
}

struct Drag {
    grip: Grip,
    /// The level at which it was taken hold of. The pointer moves it in that plane.
    height: f32,
    /// A whole drag is one step to undo.
    has_changed: bool,
}

#[derive(Default)]
pub(crate) struct Editor {
    selected: Option<Thing>,
    hovered: Option<Thing>,
    drag: Option<Drag>,
    undo: Vec<Event>,
    redo: Vec<Event>,
    /// Where new things go: under the pointer when it was last over the floor.
    cursor: Option<Vec2>,
    saved_as: Option<Output>,
    pub is_unsaved: bool,
}

/// The event that undoes `event`.
fn inverse(event: &Event, sim: &Sim) -> Option<Event> {
    match event {
        Event::EditObstacle(change) => change.inverse(sim.listed_obstacles()).map(Event::EditObstacle),
        Event::EditActor(change) => change.inverse(sim.listed_actors()).map(Event::EditActor),
        _ => None,
    }
}

impl Editor {
    pub fn can(&self, edit: Edit) -> bool {
        match edit {
            Edit::Delete => self.selected.is_some(),
            Edit::SetMotion(_) => matches!(self.selected, Some(Thing::Obstacle { .. })),
            Edit::Undo => !self.undo.is_empty(),
            Edit::Redo => !self.redo.is_empty(),
            Edit::Add(_) | Edit::Save => true,
        }
    }

    /// How the selected obstacle moves.
    pub fn movement(&self, sim: &Sim) -> Option<Movement> {
        let Some(Thing::Obstacle { index, .. }) = self.selected else { return None };
        Some(match sim.listed_obstacles().get(index)?.motion {
            None => Movement::Still,
            Some(ObstacleMotion::Spin(_)) => Movement::Spin,
            Some(_) => Movement::Slide,
        })
    }

    /// Returns the file that was written, if one was.
    pub fn obey(&mut self, edit: Edit, game: &mut Game, lens: &Lens) -> Result<Option<PathBuf>> {
        self.drag = None;
        match (edit, self.selected) {
            (Edit::Add(kind), _) => {
                let at = self.cursor.unwrap_or(lens.camera.target.truncate() + Vec2::X * 80.0);
                self.make(kind.added(on_floor(at, game.sim()), game.sim()), game)?;
            }
            (Edit::Delete, Some(thing)) => self.make(thing.removed(), game)?,
            (Edit::SetMotion(movement), Some(Thing::Obstacle { index, .. })) => {
                let Some(mut obstacle) = game.sim().listed_obstacles().get(index).copied() else {
                    return Ok(None);
                };
                let length = obstacle.shape().bounds().size().x.max(64.0);
                obstacle.motion = match movement {
                    Movement::Still => None,
                    Movement::Slide => Some(ObstacleMotion::Slide {
                        by: (Vec2::from_angle(obstacle.angle.to_radians()) * length).round(),
                        seconds: 2.0,
                    }),
                    Movement::Spin => Some(ObstacleMotion::Spin(45.0)),
                };
                self.make(Event::EditObstacle(Change::Replace(index, obstacle)), game)?;
            }
            (Edit::Undo, _) => {
                let back = self.undo.pop().map(|event| self.apply(event, game)).transpose()?;
                self.redo.extend(back.flatten());
            }
            (Edit::Redo, _) => {
                let back = self.redo.pop().map(|event| self.apply(event, game)).transpose()?;
                self.undo.extend(back.flatten());
            }
            (Edit::Save, _) => return self.save(game).map(Some),
            (Edit::Delete | Edit::SetMotion(_), _) => {}
        }
        Ok(None)
    }

    /// Makes a new change, as one step to undo.
    fn make(&mut self, event: Event, game: &mut Game) -> Result<()> {
        let back = self.apply(event, game)?;
        self.undo.extend(back);
        self.redo.clear();
        Ok(())
    }

    /// Selects what it changes, and returns the event that undoes it.
    fn apply(&mut self, event: Event, game: &mut Game) -> Result<Option<Event>> {
        let (back, selected) = (inverse(&event, game.sim()), Thing::left_by(&event, self.selected));
        game.apply(event)?;
        (self.selected, self.hovered, self.is_unsaved) = (selected, None, true);
        Ok(back)
    }

    /// The first save takes a name that is free, and later ones replace that file, unless it has since been read.
    fn save(&mut self, game: &Game) -> Result<PathBuf> {
        let free = || {
            (1..)
                .map(|number| PathBuf::from(format!("arena-{number}.toml")))
                .find(|path| path.symlink_metadata().is_err())
        };
        let fresh = || Output::open(&free().unwrap_or_default(), Replace::if_asked(false));
        let mut file = self.saved_as.take().filter(|file| file.check().is_ok()).map_or_else(fresh, Ok)?;
        let mut scene = game.run.edited_scene();
        game.content.anchor_names(&mut scene)?;
        file.write(scene.to_toml().map_err(Error::new)?.as_bytes())?;
        (self.saved_as, self.is_unsaved) = (Some(file.clone()), false);
        Ok(file.path.clone())
    }

    /// Follows the pointer for one frame.
    pub fn point(&mut self, pointer: &Pointer, game: &mut Game, lens: &Lens) -> Result<()> {
        let sim = game.sim();
        if let Some(pixel) = pointer.pressed_at {
            let handle = self
                .selected
                .and_then(|thing| Outline::of(thing, sim)?.handle_at(pixel, lens, pointer.point_size));
            let held = handle.or_else(|| {
                let picked = Thing::at(pixel, sim, lens);
                self.selected = picked.map(|(thing, _)| thing);
                let (thing, height) = picked?;
                Some((Grip::Move(Outline::of(thing, sim)?.center - lens.point_at(pixel, height)?), height))
            });
            self.drag = held.map(|(grip, height)| Drag { grip, height, has_changed: false });
        }
        let over_floor = pointer.at.filter(|_| pointer.is_over_view);
        self.hovered =
            over_floor.filter(|_| self.drag.is_none()).and_then(|pixel| Some(Thing::at(pixel, sim, lens)?.0));
        self.cursor = over_floor.and_then(|pixel| lens.point_at(pixel, 0.0));

        let dragged =
            self.drag.as_ref().zip(self.selected).zip(pointer.at).and_then(|((drag, thing), pixel)| {
                // A click is no drag, so it does not snap what it selects.
                let target =
                    lens.point_at(pixel, drag.height).filter(|_| drag.has_changed || pointer.has_dragged)?;
                drag.grip.moved_to(on_floor(target, sim), thing, sim, pointer.is_snapping)
            });
        let is_first = dragged.is_some()
            && self.drag.as_mut().is_some_and(|drag| !std::mem::replace(&mut drag.has_changed, true));
        self.drag.take_if(|_| !pointer.is_down);
        match dragged {
            Some(event) if is_first => self.make(event, game),
            Some(event) => self.apply(event, game).map(drop),
            None => Ok(()),
        }
    }

    pub fn cursor_icon(&self) -> egui::CursorIcon {
        match (&self.drag, self.hovered) {
            (Some(_), _) => egui::CursorIcon::Grabbing,
            (None, Some(_)) => egui::CursorIcon::Grab,
            (None, None) => egui::CursorIcon::Default,
        }
    }

    pub fn draw(&self, frame: &mut Frame, sim: &Sim, alpha: f32) {
        for (thing, is_selected) in
            [(self.hovered.filter(|_| self.hovered != self.selected), false), (self.selected, true)]
        {
            thing
                .and_then(|thing| Outline::between_ticks(thing, sim, alpha))
                .into_iter()
                .for_each(|outline| outline.draw(frame, is_selected));
        }
    }
}

fn on_floor(point: Vec2, sim: &Sim) -> Vec2 {
    point.clamp(-sim.size() / 2.0, sim.size() / 2.0)
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec2};

    use super::*;
    use crate::play::game::Setup;
    use crate::render::Camera;

    struct Desk {
        editor: Editor,
        game: Game,
        lens: Lens,
    }

    impl Desk {
        fn with(kind: Kind) -> Self {
            let game = Game::start(&Setup { scene: Some("circle-box".into()), ..Setup::default() }).unwrap();
            let lens = Camera::new(Vec3::new(0.0, -400.0, 500.0), Vec3::ZERO, 40.0).lens(vec2(800.0, 600.0));
            let mut desk =
                Self { editor: Editor { cursor: Some(vec2(-100.0, 90.0)), ..Editor::default() }, game, lens };
            desk.obey(Edit::Add(kind));
            desk
        }

        fn obey(&mut self, edit: Edit) {
            self.editor.obey(edit, &mut self.game, &self.lens).unwrap();
        }

        fn outline(&self) -> Outline {
            Outline::of(self.editor.selected.unwrap(), self.game.sim()).unwrap()
        }

        /// In two moves, at the height of the selection's top.
        fn drag(&mut self, from: Vec2, to: Vec2) {
            let [from, to] =
                [from, to].map(|point| self.lens.pixel_of(point.extend(self.outline().height)).unwrap());
            let held = Pointer { is_over_view: true, is_down: true, point_size: 1.0, ..Pointer::default() };
            for pointer in [
                Pointer { pressed_at: Some(from), at: Some(from), ..held },
                Pointer { at: Some(from.midpoint(to)), has_dragged: true, ..held },
                Pointer { at: Some(to), has_dragged: true, is_down: false, ..held },
            ] {
                self.editor.point(&pointer, &mut self.game, &self.lens).unwrap();
            }
        }

        fn facts(&self) -> (Vec2, Vec2, f32) {
            let outline = self.outline();
            (outline.center.round(), (2.0 * outline.half_size).round(), outline.angle.degrees())
        }
    }

    #[test]
    fn each_kind_of_obstacle_moves_resizes_and_turns_and_each_drag_is_one_step_to_undo() {
        let (size, angle) = (vec2(100.0, 60.0), 90.0);
        for kind in [Kind::Box, Kind::Capsule, Kind::Polygon] {
            let mut desk = Desk::with(kind);
            let (start, center) = (desk.facts(), vec2(-120.0, 40.0));
            desk.drag(start.0 + 2.0, center + 2.0);
            desk.drag(desk.outline().resize_handle().unwrap(), center + vec2(50.0, -30.0));
            desk.drag(desk.outline().turn_handle().unwrap(), center + vec2(0.0, 70.0));
            assert_eq!(desk.facts(), (center, size, angle), "{kind:?}");
            (0..3).for_each(|_| desk.obey(Edit::Undo));
            assert_eq!(desk.facts(), start);
            (0..3).for_each(|_| desk.obey(Edit::Redo));
            assert_eq!(desk.facts(), (center, size, angle));
        }
    }

    #[test]
    fn a_circle_resizes_and_a_still_actor_moves_turns_and_comes_back_when_its_deletion_is_undone() {
        let mut desk = Desk::with(Kind::Circle);
        desk.drag(desk.outline().resize_handle().unwrap(), vec2(-100.0 + 40.0, 90.0));
        assert_eq!(desk.facts().1, Vec2::splat(80.0));

        let mut desk = Desk::with(Kind::Actor);
        desk.drag(vec2(-100.0, 90.0), vec2(-140.0, 0.0));
        desk.drag(desk.outline().turn_handle().unwrap(), vec2(-200.0, 0.0));
        desk.obey(Edit::Delete);
        assert_eq!((desk.game.sim().actor_count(), desk.editor.can(Edit::Delete)), (1, false));
        desk.obey(Edit::Undo);
        let actor = &desk.game.sim().listed_actors()[1];
        assert_eq!((actor.position, actor.facing), (vec2(-140.0, 0.0), 180.0));
    }
}
