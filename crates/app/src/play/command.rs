//! What the user can ask of the arena.

use std::path::PathBuf;

use arena::BoundsMode;

use super::editor::Edit;

/// What a key or the interface asks of the arena, apart from moving the player.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    NextBounds,
    ToggleSolid,
    ToggleExplanation,
    ToggleGhosts,
    ToggleInterpolation,
    ToggleCamera,
    ZoomIn,
    ZoomOut,
    TogglePause,
    Step,
    ToggleSlowMotion,
    NextModel,
    NextSkin,
    AddBots,
    RemoveBots,
    ToggleKeyList,
    OpenViewer,
    ToggleMenu,
    ToggleBuilding,
    ToggleFullScreen,
    ToggleShadows,
    ToggleAntialiasing,
    ToggleFrameGraph,
    NextLesson,
    PreviousLesson,
    /// `None` goes back to the arena.
    OpenLesson(Option<usize>),
    OpenScene(PathBuf),
    PlayAs(String),
    SetBounds(BoundsMode),
    Edit(Edit),
    /// Closes what is open, and with nothing open, quits.
    Back,
}
