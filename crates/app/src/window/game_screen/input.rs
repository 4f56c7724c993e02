//! Decides who gets each event of the window: the player, a command, or the interface.

use arena::Input;
use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::GameScreen;
use crate::play::Command;
use crate::play::game::Game;
use crate::window::keys;

/// How far a touchpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 60.0;

impl GameScreen {
    /// Returns whether the interface should get the event too. It gets few keys, or a button that had been clicked
    /// would take the ones that play.
    pub(in crate::window) fn handle(&mut self, game: &mut Game, event: &WindowEvent) -> bool {
        match event {
            // On gaining focus, keys that are down for another window's sake arrive as presses.
            WindowEvent::KeyboardInput { event, is_synthetic: true, .. } if event.state.is_pressed() => {
                return false;
            }
            WindowEvent::KeyboardInput { event, .. } => return self.handle_key(game, event),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => self.keys.release_all(),
            WindowEvent::MouseWheel { delta, .. } => self.handle_wheel(*delta),
            WindowEvent::DroppedFile(path) => {
                let opened = self.open_dropped(game, path);
                self.notices.report(opened);
            }
            _ => {}
        }
        true
    }

    /// Returns whether the key is the interface's.
    fn handle_key(&mut self, game: &mut Game, event: &KeyEvent) -> bool {
        let PhysicalKey::Code(key) = event.physical_key else { return self.naming.is_some() };
        if self.naming.is_some() && key != KeyCode::Escape {
            // Enter asks before it replaces a file, and must not answer by being held.
            return !(event.repeat && matches!(key, KeyCode::Enter | KeyCode::NumpadEnter));
        }
        let is_pressed = event.state.is_pressed();
        let is_for_menu = self.menu.is_some() && keys::is_for_menu(key);
        let building_command = self.building_command(key, event);
        if !event.repeat {
            self.keys.set(key, is_pressed && !is_for_menu && building_command.is_none());
        }
        if let Some(command) = building_command.or(keys::command(key, self.modifiers.shift_key()))
            && is_pressed
            && (!event.repeat || keys::repeats(&command))
        {
            self.obey(game, command);
        }
        is_for_menu
    }

    fn building_command(&self, key: KeyCode, event: &KeyEvent) -> Option<Command> {
        if !self.settings.building || self.lesson.is_some() {
            return None;
        }
        let is_shortcut = self.modifiers.control_key() || self.modifiers.super_key();
        let letter = event.logical_key.to_text().filter(|_| is_shortcut);
        keys::building_command(key, letter, self.modifiers.shift_key())
    }

    fn handle_wheel(&mut self, delta: MouseScrollDelta) {
        let is_over_interface = self.pointer.at.is_some() && !self.pointer.is_over_view;
        if !is_over_interface {
            self.composer.camera.zoom_by(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => {
                    pixels.y as f32 / self.pointer.point_size / POINTS_PER_NOTCH
                }
            });
        }
    }

    /// The keys and the mouse, for one tick.
    pub(super) fn next_input(&mut self) -> Input {
        self.aim.add_to(self.keys.next_input())
    }
}
