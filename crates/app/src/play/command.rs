//! What the user can ask of the arena.

use std::path::PathBuf;

use arena::BoundsMode;

use super::editor::Edit;

/// What a key or the interface asks of the arena, apart from moving the player.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    NextBounds,
    SetBounds(BoundsMode),
    ToggleSolid,
    AddBots,
    RemoveBots,
    NextModel,
    NextSkin,
    PlayAs(String),
    /// Opens survival, or starts its round again.
    Survival,

    ToggleExplanation,
    ToggleGhosts,
    ToggleInterpolation,
    ToggleShadows,
    ToggleAntialiasing,
    ToggleCamera,
    ZoomIn,
    ZoomOut,

    TogglePause,
    Step,
    ToggleSlowMotion,

    ToggleKeyList,
    ToggleFrameGraph,
    ToggleFullScreen,
    ToggleMenu,
    OpenViewer,
    NextLesson,
    PreviousLesson,
    /// `None` goes back to the arena.
    OpenLesson(Option<usize>),
    OpenScene(PathBuf),
    /// Opens the system's dialog, for a scene or a model.
    ChooseFile,
    /// Saves all that has been played in this scene, under a free name.
    SaveRecording,

    ToggleBuilding,
    Edit(Edit),
    SaveLevel,
    /// Opens the box to type the level's name in.
    NameLevel,
    SaveLevelAs(String),

    /// These three answer the offer of the newest unsaved work from an earlier run.
    OpenOffer,
    DiscardOffer,
    CloseOffer,

    /// Closes what is open, and with nothing open, quits. A browser opens the menu instead.
    Back,
}
