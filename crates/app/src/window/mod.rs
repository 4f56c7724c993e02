//! What the window shows: the arena, the viewer, or how far either has opened.

mod aim;
mod game_screen;
mod session;
mod ticks;

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use glam::Vec3;
use session::Session;

use crate::platform::clock::FrameTime;
use crate::platform::error::{Error, Result};
use crate::platform::exit::lock;
use crate::platform::files::file_name;
use crate::platform::gpu::Gpu;
use crate::platform::input::{KeyCode, Press};
use crate::platform::jobs::{Job, Work};
use crate::platform::output::Output;
use crate::platform::window::{Application, Event, Request, Waker, Window, WindowSystem};
use crate::play::game::Game;
use crate::play::ui;
use crate::render::{Antialias, Camera, Frame, Renderer};
use crate::viewer::Viewer;

/// The window opens without its content only for work that has progress to show, and has taken this long.
const OPENING_PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct WindowOptions {
    /// In pixels; left out, it follows the monitor's scale and size.
    pub size: Option<[u32; 2]>,
    pub antialias: Antialias,
}

/// What the window shows first.
pub(crate) enum Opening {
    Arena {
        game: Box<Game>,
        /// The file of `--record`.
        recording: Option<Output>,
        /// The tick at which the window closes.
        last_tick: Option<u64>,
        /// The index of the lesson to begin with.
        lesson: Option<usize>,
        /// A viewer to begin with, which leads back to this arena.
        viewer: Option<Box<Viewer>>,
    },
    Viewer(Box<Viewer>),
}

/// News from another thread.
enum News {
    /// A file that the viewer watches has changed.
    FilesChanged,
    AutosaveFailed(Error),
}

/// Shows what `load` gives, until the user closes the window. If that fails, so does this.
///
/// `name` is the file or the model that is being opened, for its progress.
pub(crate) fn run(options: WindowOptions, name: &Path, load: impl Work<Opening>) -> Result<()> {
    let job = Job::start(format!("Opening {}", file_name(name)), load);
    let opening = job.wait_until_slow(OPENING_PATIENCE).transpose()?;

    let system = WindowSystem::connect()?;
    let mut screens = Screens::new(options.antialias, system.waker());
    match opening {
        Some(opening) => screens.open(opening),
        None => screens.opening = Some(job),
    }
    system.run(screens, ui::new_context(), options.size)
}

struct Screens {
    /// First, so that even a panic saves before anything else is dropped.
    session: Option<Session>,
    /// While there is one, it is shown in place of the arena.
    viewer: Option<Viewer>,
    /// The loading of the first screen, while there is none.
    opening: Option<Job<Opening>>,
    /// The link to what is in view, as it last was. Until that changes, the user's own link stays on show.
    link: Option<String>,
    blank: Frame,
    antialias: Antialias,
    news: Receiver<News>,
    news_sender: Sender<News>,
    waker: Waker,
}

impl Screens {
    fn new(antialias: Antialias, waker: Waker) -> Self {
        let (news_sender, news) = mpsc::channel();
        let blank =
            Frame { background: [0, 0, 0, 255], ..Frame::new(Camera::new(Vec3::X, Vec3::ZERO, 45.0)) };
        Self {
            session: None,
            viewer: None,
            opening: None,
            link: None,
            blank,
            antialias,
            news,
            news_sender,
            waker,
        }
    }

    /// A way for another thread to send news. That fails only once the window has closed, when it no longer matters.
    fn messenger(&self) -> impl Fn(News) + Send + use<> {
        let sender = self.news_sender.clone();
        let wake = Waker::clone(&self.waker);
        move |news| {
            let _ = sender.send(news);
            wake();
        }
    }

    fn open(&mut self, opening: Opening) {
        let tell = self.messenger();
        match opening {
            Opening::Arena { game, recording, last_tick, lesson, viewer } => {
                let on_failure = move |error| tell(News::AutosaveFailed(error));
                let session = self.session.insert(Session::new(*game, recording, last_tick, on_failure));
                if let Err(error) = session.screen.set_lesson(&mut lock(&session.game), lesson) {
                    session.screen.report(error);
                }
                if let Some(viewer) = viewer {
                    self.open(Opening::Viewer(viewer));
                }
            }
            Opening::Viewer(mut viewer) => {
                viewer.watch_files(move || tell(News::FilesChanged));
                viewer.keep_recent_files();
                self.viewer = Some(*viewer);
            }
        }
    }

    fn take_news(&mut self) {
        for news in self.news.try_iter() {
            match news {
                News::FilesChanged if let Some(viewer) = &mut self.viewer => viewer.files_changed(),
                News::AutosaveFailed(error) if let Some(session) = &mut self.session => {
                    session.screen.report(error)
                }
                _ => {}
            }
        }
    }

    /// Goes on to whichever screen has been asked for, or has finished opening.
    fn change_screens(&mut self, window: &mut Window) {
        if let Some(outcome) = self.opening.as_ref().and_then(Job::poll) {
            self.opening = None;
            match outcome {
                Ok(opening) => self.open(opening),
                Err(error) => window.request(Request::Fail(error)),
            }
            window.change_screen();
        }
        if let Some(viewer) = self.session.as_mut().and_then(|session| session.screen.wanted_viewer.take()) {
            self.open(Opening::Viewer(viewer));
            window.change_screen();
        }
        if let Some(Session { screen, game, .. }) = &mut self.session {
            if let Some(viewer) = self.viewer.take_if(|viewer| viewer.is_left()) {
                screen.play_as_any_of(&mut lock(game), viewer.chosen_player(), window);
                window.change_screen();
            }
            let link = if self.viewer.is_some() { "view".into() } else { screen.link() };
            if self.link.replace(link.clone()).is_some_and(|before| before != link) {
                window.request(Request::ShowLink(link));
            }
            if std::mem::take(&mut screen.wants_other_antialiasing) {
                self.antialias = if screen.settings.antialiasing { Antialias::Off } else { Antialias::On };
                window.request(Request::NewRenderer);
            }
        }
    }
}

impl Application for Screens {
    type Renderer = Renderer;

    fn new_renderer(&self, gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Renderer> {
        Renderer::new(gpu, format, self.antialias)
    }

    fn on_key(&mut self, press: &Press, window: &mut Window) -> bool {
        let is_for_interface = if let Some(viewer) = &mut self.viewer {
            viewer.on_key(press, window)
        } else if let Some(Session { screen, game, .. }) = &mut self.session {
            screen.on_key(&mut lock(game), press, window)
        } else {
            if press.position == Some(KeyCode::Escape) {
                window.request(Request::Close);
            }
            false
        };
        self.change_screens(window);
        is_for_interface
    }

    fn on_event(&mut self, event: Event, window: &mut Window) {
        match (event, &mut self.viewer, &mut self.session) {
            (Event::Woken, ..) => self.take_news(),
            (Event::Dropped(path), Some(viewer), _) => viewer.open_path(&path),
            (Event::Answered(answer), Some(viewer), _) => viewer.on_answer(answer, window),
            (Event::Dropped(path), None, Some(Session { screen, game, .. })) => {
                screen.on_answer(&mut lock(game), Ok(Some(path)), window);
            }
            (Event::Answered(answer), None, Some(Session { screen, game, .. })) => {
                screen.on_answer(&mut lock(game), answer, window);
            }
            (_, None, None) => {}
        }
    }

    fn show(&mut self, ui: &mut egui::Ui, time: FrameTime, window: &mut Window) {
        if let Some(viewer) = &mut self.viewer {
            viewer.show(ui, time.seconds, window);
        } else if let Some(Session { screen, game, .. }) = &mut self.session {
            screen.show(&mut lock(game), ui, time, window);
        } else if self.opening.as_ref().is_some_and(|job| ui::show_progress(ui.ctx(), job)) {
            window.request(Request::Close);
        }
    }

    fn draw(&mut self, renderer: &mut Renderer, target: &wgpu::TextureView) -> Result<()> {
        let frame = match (&self.viewer, &mut self.session) {
            (Some(viewer), _) => viewer.frame(),
            (None, Some(Session { screen, .. })) => {
                screen.note_renderer(renderer);
                screen.frame()
            }
            (None, None) => &self.blank,
        };
        renderer.draw(frame, target).map(drop)
    }

    fn end_frame(&mut self, took: Duration, window: &mut Window) {
        if let (None, Some(Session { screen, game, .. })) = (&self.viewer, &mut self.session) {
            screen.end_frame(&mut lock(game), took, window);
        }
        self.change_screens(window);
    }
}
