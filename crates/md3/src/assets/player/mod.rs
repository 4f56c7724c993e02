//! Legs, torso and head, joined by tags.

mod folder;
pub(crate) mod joint;
mod layout;
mod pose;
mod prefixed;
mod roster;
mod skeleton;
mod text_file;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Mat3;

pub(crate) use self::folder::incomplete_skin;
pub(crate) use self::layout::{DEFAULT_SKIN, Layout, PLAYERS, TEAMS, skin_of_file};
pub(crate) use self::pose::Hips;
pub use self::pose::{Pose, WeaponState};
pub(crate) use self::roster::{find_player, holds_player, is_player, one_piece};
use self::skeleton::Skeleton;
#[cfg(feature = "fuzzing")]
pub use self::text_file::fuzz_player_text;
pub(crate) use self::text_file::is_player_text;
use crate::{
    Animation, AnimationConfig, Animator, Blend, Code, Error, GameFiles, Model, Skin, Warning, Weapon,
    assets::{files::FileRef, log::Log},
};

/// One of a player's three models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// `lower.md3`, at the player's origin.
    Legs,
    /// `upper.md3`, on the legs' `tag_torso`.
    Torso,
    /// `head.md3`, on the torso's `tag_head`.
    Head,
}

impl Part {
    /// All three, from the ground up; `part as usize` is its index here.
    pub const ALL: [Part; 3] = [Part::Legs, Part::Torso, Part::Head];

    /// How the part's files are named: `lower`, `upper` or `head`.
    pub fn file_stem(self) -> &'static str {
        ["lower", "upper", "head"][self as usize]
    }
}

/// A character: legs, torso and head, with their animations and one skin. Clones are cheap.
///
/// ```no_run
/// let files = md3::GameFiles::open("baseoa")?;
/// let sarge = md3::Player::load(&files, "sarge/red")?;
/// let mut animator = sarge.animator();
/// animator.play(md3::Animation::LegsRun);
/// animator.advance(0.25);
/// let pose = sarge.pose(&animator);
/// println!("the head is at {}", pose.transform(md3::Part::Head).translation);
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player(Arc<Loaded>);

#[derive(Clone, Debug)]
struct Loaded {
    body: Body,
    folder: String,
    /// Whether its files have the names that the game seeks, and not those of a text file or a stand-in.
    has_game_layout: bool,
    skins: [Skin; 3],
    skin_name: String,
    skin_names: Vec<String>,
    weapon: Option<Weapon>,
    log: Log,
}

/// What does not depend on the skin.
#[derive(Clone, Debug)]
struct Body {
    lods: [Vec<Arc<Model>>; 3],
    config: Arc<AnimationConfig>,
    skeleton: Arc<Skeleton>,
    origin_height: f32,
}

/// The tags that join a player, each with the part that carries it.
pub(crate) const JOINTS: [(Part, &str); 3] =
    [(Part::Legs, "tag_torso"), (Part::Torso, "tag_head"), (Part::Torso, "tag_weapon")];

impl Body {
    fn new(lods: [Vec<Arc<Model>>; 3], config_file: &FileRef, log: &mut Log) -> Result<Self, Error> {
        let config = AnimationConfig::load(config_file)?;
        log.source(config_file.disk_path());
        log.warnings.extend_from_slice(config.warnings());
        for part in [Part::Legs, Part::Torso] {
            let warning = frames_out_of_range(&config, part, &lods[part as usize][0]);
            log.warnings.extend(warning.map(|warning| warning.in_file(config_file)));
        }
        let skeleton = Skeleton::new(&lods);
        for ((part, tag), _) in JOINTS.iter().zip(skeleton.joints()).filter(|(_, joint)| joint.is_missing()) {
            log.warnings.push(missing_joint(tag).in_file(log.label_of(&lods[*part as usize][0])));
        }
        Ok(Self {
            lods,
            config: config.into(),
            skeleton: skeleton.into(),
            origin_height: Player::ORIGIN_HEIGHT,
        })
    }
}

fn missing_joint(tag: &str) -> Warning {
    Warning::new(
        Code::MissingTag,
        format!("has no `{tag}`, so what hangs from it sits at this part's origin"),
    )
}

/// One warning for all of a part's animations that run past its last frame.
pub(crate) fn frames_out_of_range(config: &AnimationConfig, part: Part, model: &Model) -> Option<Warning> {
    let past_the_end: Vec<String> = (config.clips().iter())
        .filter(|named| if part == Part::Legs { named.moves_legs } else { named.moves_torso })
        .filter(|named| named.clip.end() as usize >= model.frame_count())
        .map(|named| format!("{} (to frame {})", named.name, named.clip.end()))
        .take(64)
        .collect();
    let (stem, last) = (part.file_stem(), model.frame_count() - 1);
    let message =
        format!("the {stem} model ends at frame {last}, which is held in {}", past_the_end.join(", "));
    (!past_the_end.is_empty()).then(|| Warning::new(Code::AnimationRange, message))
}

impl Player {
    /// From a standing player's feet up to its origin.
    pub const ORIGIN_HEIGHT: f32 = 24.0;

    /// Loads `name` or `name/skin` from `models/players/`, or else from any folder under `models/`. A mistyped
    /// name suggests the nearest. A player in one piece loads as [a stand-in](crate::Asset::to_player).
    ///
    /// With no skin given it takes `default`, or else the first there is.
    pub fn load(files: &GameFiles, name: &str) -> Result<Self, Error> {
        folder::load_named(files, name)
    }

    /// Loads the `lower.md3`, `upper.md3`, `head.md3` and `animation.cfg` in any folder of the game files.
    pub fn load_folder(files: &GameFiles, folder: &str, skin: Option<&str>) -> Result<Self, Error> {
        folder::load(files, folder, skin)
    }

    /// Loads a player text file, which names parts that do not follow Quake 3's layout.
    ///
    /// Paths are relative to the file. A skin is a `.skin` file, or an image for every surface.
    ///
    /// ```text
    /// lower = legs.md3
    /// upper = torso.md3
    /// head = head.md3
    /// animation = animation.cfg
    /// lower_skin = legs.png     # optional, as are upper_skin, head_skin, weapon and weapon_skin
    /// ```
    pub fn open_text(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_text_with(&GameFiles::new(), path.as_ref())
    }

    pub(crate) fn open_text_with(files: &GameFiles, path: &Path) -> Result<Self, Error> {
        text_file::load(files, &files.disk_file(path).read_text()?, path)
            .map_err(|error| error.in_file(path.display()))
    }

    /// A single model, as the legs of a player that has nothing else.
    pub(crate) fn stand_in(single: &Weapon) -> Self {
        let nothing = vec![Arc::new(Model::empty())];
        let config = AnimationConfig::of_model(single.clips(), single.model().frame_count());
        // Other games have other heights, so one with clips to play stands on its lowest point.
        let at_rest = single.model().bounds(config.clip(Animation::LegsIdle).frame(0));
        let origin_height = at_rest
            .filter(|_| !single.clips().is_empty())
            .map_or(Self::ORIGIN_HEIGHT, |bounds| -bounds.min.z);
        let lods = [single.lods().to_vec(), nothing.clone(), nothing];
        let skeleton = Skeleton::jointless(&lods).into();
        Self(Arc::new(Loaded {
            body: Body { skeleton, lods, config: config.into(), origin_height },
            folder: single.folder().into(),
            has_game_layout: false,
            skins: [single.skin().clone(), Skin::default(), Skin::default()],
            skin_name: single.skin_name().into(),
            skin_names: single.skins().to_vec(),
            weapon: None,
            log: single.log.clone(),
        }))
    }

    fn with_one_skin(body: Body, folder: String, skins: [Skin; 3], weapon: Option<Weapon>, log: Log) -> Self {
        let (skin_name, skin_names) = (String::from(DEFAULT_SKIN), vec![DEFAULT_SKIN.into()]);
        Self(
            Loaded { body, folder, has_game_layout: false, skins, skin_names, skin_name, weapon, log }.into(),
        )
    }

    /// The same player with every part in `skin`.
    #[must_use]
    pub fn with_skin(&self, skin: &Skin) -> Self {
        let mut loaded = Loaded::clone(&self.0);
        loaded.skins = Part::ALL.map(|_| skin.clone());
        loaded.log.skin(skin);
        Self(loaded.into())
    }

    /// A part in full detail. Tags always come from this one.
    #[inline]
    pub fn model(&self, part: Part) -> &Arc<Model> {
        &self.lods(part)[0]
    }

    /// A part in full detail, then its `_1` and `_2` files if it has them. Their frame counts can differ.
    #[inline]
    pub fn lods(&self, part: Part) -> &[Arc<Model>] {
        &self.0.body.lods[part as usize]
    }

    /// From its feet up to its origin: [`ORIGIN_HEIGHT`](Self::ORIGIN_HEIGHT), but for a stand-in with named clips.
    #[inline]
    pub fn origin_height(&self) -> f32 {
        self.0.body.origin_height
    }

    /// The animations.
    #[inline]
    pub fn config(&self) -> &AnimationConfig {
        &self.0.body.config
    }

    /// Its folder inside its game files, where its images are also sought.
    pub fn folder(&self) -> &str {
        &self.0.folder
    }

    /// The name of the skin that was loaded; `default` if there are no skin files.
    pub fn skin_name(&self) -> &str {
        &self.0.skin_name
    }

    /// The names of the skins there are, in order.
    pub fn skins(&self) -> &[String] {
        &self.0.skin_names
    }

    /// The loaded skin of one part.
    pub fn skin(&self, part: Part) -> &Skin {
        &self.0.skins[part as usize]
    }

    /// The weapon that a player text file names.
    pub fn weapon(&self) -> Option<&Weapon> {
        self.0.weapon.as_ref()
    }

    /// What was wrong, but did not stop it loading.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.log.warnings
    }

    /// The files on disk that it was read from: loose files, and pk3s.
    pub fn sources(&self) -> &[PathBuf] {
        &self.0.log.sources
    }

    pub(crate) fn has_game_layout(&self) -> bool {
        self.0.has_game_layout
    }

    pub(crate) fn log(&self) -> &Log {
        &self.0.log
    }

    #[inline]
    fn skeleton(&self) -> &Skeleton {
        &self.0.body.skeleton
    }

    /// A new animator, standing.
    pub fn animator(&self) -> Animator {
        Animator::new(self.0.body.config.clone())
    }

    /// The pose that an animator has reached.
    pub fn pose(&self, animator: &Animator) -> Pose<'_> {
        self.pose_at(animator.legs(), animator.torso())
    }

    /// The pose at frames of `lower.md3` and `upper.md3`. They are clamped.
    #[inline]
    pub fn pose_at(&self, legs: impl Into<Blend>, torso: impl Into<Blend>) -> Pose<'_> {
        Pose::new(self, legs.into(), torso.into())
    }

    /// [`pose_at`](Self::pose_at), with the torso turned about `tag_torso`, in that tag's space.
    pub fn pose_turned(&self, legs: impl Into<Blend>, torso: impl Into<Blend>, torso_turn: Mat3) -> Pose<'_> {
        self.pose_at(legs, torso).turned_freely(torso_turn)
    }
}
