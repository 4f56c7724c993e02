//! The arena's keys, and their names on the user's keyboard.
//!
//! The controls that are held go by position, so WASD sits in the same place on any layout. Commands go by symbol.

use arena::Input;
use glam::Vec2;

use super::Command;
use super::editor::{Edit, Kind};
use crate::platform::input::KeyCode::{self, *};
use crate::platform::input::{Keyboard, Keymap, Layout, Press, Shortcut, owns_control};

/// Marks the US name of a control whose key is not yet known to type that.
pub(crate) const UNSURE: char = '*';

const CONTROLS: [(KeyCode, Input); 18] = [
    (KeyW, Input::UP),
    (KeyA, Input::LEFT),
    (KeyS, Input::DOWN),
    (KeyD, Input::RIGHT),
    (ArrowUp, Input::UP),
    (ArrowLeft, Input::LEFT),
    (ArrowDown, Input::DOWN),
    (ArrowRight, Input::RIGHT),
    (ShiftLeft, Input::WALK),
    (ShiftRight, Input::WALK),
    (KeyC, Input::CROUCH),
    (Space, Input::JUMP),
    (KeyQ, Input::STRAFE),
    (ControlLeft, Input::STRAFE),
    (ControlRight, Input::STRAFE),
    (KeyF, Input::FIRE),
    (Enter, Input::FIRE),
    (KeyG, Input::GESTURE),
];

pub(super) const BINDINGS: &[(Shortcut, Command)] = &[
    (Shortcut::symbol('B'), Command::NextBounds),
    (Shortcut::symbol('X'), Command::ToggleSolid),
    (Shortcut::symbol('E'), Command::ToggleExplanation),
    (Shortcut::symbol('K'), Command::ToggleGhosts),
    (Shortcut::symbol('I'), Command::ToggleInterpolation),
    (Shortcut::symbol('T'), Command::ToggleCamera),
    (Shortcut::symbol('+'), Command::ZoomIn),
    (Shortcut::symbol('='), Command::ZoomIn),
    (Shortcut::symbol('-'), Command::ZoomOut),
    (Shortcut::symbol('P'), Command::TogglePause),
    (Shortcut::symbol('.'), Command::Step),
    (Shortcut::symbol('O'), Command::ToggleSlowMotion),
    (Shortcut::symbol('M'), Command::NextModel),
    (Shortcut::symbol('N'), Command::NextSkin),
    (Shortcut::symbol(']'), Command::AddBots),
    (Shortcut::symbol('['), Command::RemoveBots),
    (Shortcut::symbol('J'), Command::Survival),
    (Shortcut::symbol('H'), Command::ToggleKeyList),
    (Shortcut::symbol('V'), Command::OpenViewer),
    (Shortcut::symbol('R'), Command::ToggleBuilding),
    (Shortcut::symbol('U'), Command::OpenOffer),
    (Shortcut::symbol('L').with_shift(), Command::PreviousLesson),
    (Shortcut::symbol('L'), Command::NextLesson),
    (Shortcut::named(Tab), Command::ToggleMenu),
    (Shortcut::named(F3), Command::ToggleFrameGraph),
    (Shortcut::named(F11), Command::ToggleFullScreen),
    (Shortcut::named(Escape), Command::Back),
    // These work only while building.
    (Shortcut::symbol('1'), Command::Edit(Edit::Add(Kind::ALL[0]))),
    (Shortcut::symbol('2'), Command::Edit(Edit::Add(Kind::ALL[1]))),
    (Shortcut::symbol('3'), Command::Edit(Edit::Add(Kind::ALL[2]))),
    (Shortcut::symbol('4'), Command::Edit(Edit::Add(Kind::ALL[3]))),
    (Shortcut::symbol('5'), Command::Edit(Edit::Add(Kind::ALL[4]))),
    (Shortcut::named(Delete), Command::Edit(Edit::Delete)),
    (Shortcut::named(Backspace), Command::Edit(Edit::Delete)),
    (Shortcut::control('Z').with_shift(), Command::Edit(Edit::Redo)),
    (Shortcut::control('Z'), Command::Edit(Edit::Undo)),
    (Shortcut::control('Y'), Command::Edit(Edit::Redo)),
    (Shortcut::control('S').with_shift(), Command::NameLevel),
    (Shortcut::control('S'), Command::SaveLevel),
];

/// The commands, placed on the user's layout.
pub(crate) struct Keys(Keymap<Command>);

impl Default for Keys {
    fn default() -> Self {
        Self(Keymap::new(BINDINGS, &CONTROLS.map(|(key, _)| key)))
    }
}

impl Keys {
    pub fn follow(&mut self, layout: &Layout) {
        self.0.follow(layout);
    }

    pub fn command(&self, press: &Press, is_building: bool) -> Option<&'static Command> {
        let is_of_building =
            |command: &Command| matches!(command, Command::Edit(_) | Command::SaveLevel | Command::NameLevel);
        self.0.command(press).filter(|command| is_building || !is_of_building(command))
    }

    /// Puts the keys' true names into a text that has their US names in braces, as in `{R}: build`.
    ///
    /// `{move}`, `{turn}`, `{fire}` and `{strafe}` are WASD, A or D, F and Q. While it is not known what those keys
    /// type, they are the arrows, Enter and Ctrl. `{or Ctrl}` is left out where that key is the browser's.
    pub fn fill(&self, template: &str) -> String {
        let mut text = String::new();
        let mut rest = template;
        while let Some((before, after)) = rest.split_once('{')
            && let Some((us_name, after)) = after.split_once('}')
        {
            text += before;
            text += &self.name(us_name);
            rest = after;
        }
        text + rest
    }

    fn name(&self, us_name: &str) -> String {
        let name_of = |positions: &[KeyCode]| self.0.layout().name(positions);
        let control =
            |positions: &[KeyCode]| name_of(positions).unwrap_or_else(|| format!("{us_name}{UNSURE}"));
        match us_name {
            "move" => name_of(&[KeyW, KeyA, KeyS, KeyD]).unwrap_or("Arrows".into()),
            "turn" => match (name_of(&[KeyA]), name_of(&[KeyD])) {
                (Some(left), Some(right)) => format!("{left} or {right}"),
                _ => "Left or Right".into(),
            },
            "fire" => name_of(&[KeyF]).unwrap_or("Enter".into()),
            "strafe" if owns_control(None) => name_of(&[KeyQ]).unwrap_or("Ctrl".into()),
            "strafe" => self.name("Q"),
            "or Ctrl" => if owns_control(None) { ", Ctrl" } else { "" }.into(),
            "WASD" => control(&[KeyW, KeyA, KeyS, KeyD]),
            "C" => control(&[KeyC]),
            "F" => control(&[KeyF]),
            "G" => control(&[KeyG]),
            "Q" => control(&[KeyQ]),
            symbol => symbol.chars().map(|symbol| self.0.name(symbol)).collect(),
        }
    }
}

/// Whether holding a command's key gives it again and again.
pub(crate) fn repeats(command: &Command) -> bool {
    use Command::{AddBots, RemoveBots, Step, ZoomIn, ZoomOut};
    matches!(command, ZoomIn | ZoomOut | Step | AddBots | RemoveBots | Command::Edit(Edit::Undo | Edit::Redo))
}

/// What a key does while it is held, if anything.
pub(crate) fn control_at(position: KeyCode) -> Option<Input> {
    CONTROLS.iter().find(|(key, _)| *key == position).map(|&(_, input)| input)
}

/// The controls that are held, or have been tapped since the last call.
pub(crate) fn take_input(keyboard: &mut Keyboard) -> Input {
    keyboard.take_held().filter_map(control_at).fold(Input::NONE, |all, input| all | input)
}

/// The way that the direction keys in `held` point.
pub(crate) fn direction_of(held: Input) -> Vec2 {
    let axis = |plus, minus| f32::from(i8::from(held.contains(plus)) - i8::from(held.contains(minus)));
    Vec2::new(axis(Input::RIGHT, Input::LEFT), axis(Input::UP, Input::DOWN))
}

/// The keys that the menu takes while it is open. The others play on.
pub(crate) fn is_for_menu(position: KeyCode) -> bool {
    matches!(position, ArrowUp | ArrowDown | ArrowLeft | ArrowRight | Enter | Space)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::input::test_layouts::{DVORAK, FRENCH, GERMAN, RUSSIAN, TURKISH, TestLayout, US};

    const LAYOUTS: [(&str, TestLayout); 6] = [
        ("US", US),
        ("French", FRENCH),
        ("German", GERMAN),
        ("Turkish", TURKISH),
        ("Russian", RUSSIAN),
        ("Dvorak", DVORAK),
    ];

    fn keys_on(layout: &Layout) -> Keys {
        let mut keys = Keys::default();
        keys.follow(layout);
        keys
    }

    #[test]
    fn on_every_layout_the_key_that_the_screen_names_gives_the_command() {
        for (name, keyboard) in LAYOUTS {
            let keys = keys_on(&keyboard.layout());
            for (shortcut, command) in BINDINGS {
                let us_name = shortcut.to_string();
                if us_name.len() > 1 {
                    continue;
                }
                // Of a name such as `R/К`, the last part is what the key types.
                let shown = keys.fill(&format!("{{{us_name}}}")).chars().last().unwrap();
                let press = keyboard.typing(shown);
                assert_eq!(keys.command(&press, true), Some(command), "{name}: {us_name} shows as {shown}");
            }
        }
    }

    #[test]
    fn on_every_layout_the_controls_keep_their_places_and_give_no_command() {
        let names = ["WASD", "ZQSD", "WASD", "WASD", "WASD/ЦФЫВ", ",AOE"];
        for ((name, keyboard), expected) in LAYOUTS.into_iter().zip(names) {
            let keys = keys_on(&keyboard.layout());
            assert_eq!(keys.fill("{move}"), expected);
            for (position, _) in CONTROLS {
                assert_eq!(keys.command(&keyboard.press(position), true), None, "{name}: {position:?}");
            }
        }
        assert_eq!(keys_on(&FRENCH.layout()).fill("{Q}, {turn}: {M}"), "A, Q or D: M");
        assert_eq!(Keys::default().fill("{move}, {strafe}, {Q}, {R}"), "Arrows, Ctrl, Q*, R");
    }

    #[test]
    fn a_press_means_the_same_whether_the_layout_was_told_or_is_being_learnt() {
        let with_control = |press| Press { control: true, ..press };
        let with_shift = |press| Press { shift: true, typed: Some('_'), ..press };
        let add_a_box = Command::Edit(Edit::Add(Kind::ALL[0]));
        for (keyboard, press, expected) in [
            (GERMAN, GERMAN.press(BracketRight), Some(Command::ZoomIn)),
            (GERMAN, GERMAN.typing(']'), Some(Command::AddBots)),
            (GERMAN, with_control(GERMAN.press(KeyY)), Some(Command::Edit(Edit::Undo))),
            (TURKISH, TURKISH.press(Equal), Some(Command::ZoomOut)),
            (TURKISH, TURKISH.typing('+'), Some(Command::ZoomIn)),
            (TURKISH, TURKISH.press(KeyI), Some(Command::ToggleInterpolation)),
            (TURKISH, TURKISH.press(Quote), Some(Command::ToggleInterpolation)),
            (FRENCH, FRENCH.press(Semicolon), Some(Command::NextModel)),
            (FRENCH, FRENCH.press(KeyM), None),
            (FRENCH, FRENCH.press(Digit1), Some(add_a_box)),
            (FRENCH, with_control(FRENCH.press(KeyW)), Some(Command::Edit(Edit::Undo))),
            (FRENCH, with_control(FRENCH.press(KeyZ)), None),
            (RUSSIAN, RUSSIAN.press(KeyR), Some(Command::ToggleBuilding)),
            (RUSSIAN, RUSSIAN.press(BracketRight), Some(Command::AddBots)),
            (RUSSIAN, with_control(RUSSIAN.press(KeyS)), Some(Command::SaveLevel)),
            (RUSSIAN, with_control(RUSSIAN.press(KeyZ)), Some(Command::Edit(Edit::Undo))),
            // Shift walks and Ctrl strafes, so commands must work while either is held.
            (US, with_shift(US.press(Minus)), Some(Command::ZoomOut)),
            (US, with_control(US.press(KeyP)), Some(Command::TogglePause)),
        ] {
            for layout in [keyboard.layout(), keyboard.learnt_from(&press)] {
                assert_eq!(keys_on(&layout).command(&press, true), expected.as_ref(), "{press:?}");
            }
        }
    }

    #[test]
    fn outside_building_ctrl_and_s_strafe_backwards() {
        assert_eq!(Keys::default().command(&Press { control: true, ..US.press(KeyS) }, false), None);
    }

    #[test]
    fn a_tap_between_ticks_lasts_one_tick() {
        let mut keyboard = Keyboard::default();
        keyboard.hold(KeyF);
        keyboard.release(KeyF);
        assert_eq!([take_input(&mut keyboard), take_input(&mut keyboard)], [Input::FIRE, Input::NONE]);
    }

    #[test]
    fn a_direction_is_held_until_both_its_keys_are_up() {
        let mut keyboard = Keyboard::default();
        keyboard.hold(KeyD);
        keyboard.hold(ArrowRight);
        take_input(&mut keyboard);
        keyboard.release(KeyD);
        assert_eq!(take_input(&mut keyboard), Input::RIGHT);
        keyboard.release_all();
        assert_eq!(take_input(&mut keyboard), Input::NONE);
    }
}
