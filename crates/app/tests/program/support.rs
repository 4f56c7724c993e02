//! A scratch folder to run the program in, small models, and ways to read pictures.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use glam::Vec3;
use image::{AnimationDecoder, Rgba, RgbaImage};
use md3::{Model, ModelBuilder, Vertex};
use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_md3-arena");

pub const HIT: [u8; 3] = [0xff, 0x20, 0x20];
pub const CLEAR: [u8; 3] = [0x20, 0xe0, 0xf0];

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write_image(&self, name: &str, color: [u8; 4]) {
        self.write(name, "");
        RgbaImage::from_pixel(8, 8, Rgba(color)).save(self.path(name)).unwrap();
    }

    /// Copies the default bundled player into a folder of that name.
    pub fn write_player(&self, name: &str) {
        for (path, bytes) in player_files("vanguard", "") {
            self.write(&path.replacen("models/players/", name, 1), bytes);
        }
    }

    /// A pk3 of these files, by name.
    pub fn write_pk3(&self, name: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) {
        let mut pk3 = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, bytes) in files {
            pk3.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            pk3.write_all(&bytes).unwrap();
        }
        self.write(name, pk3.finish().unwrap().into_inner());
    }

    /// The program with no display, in this folder. `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        self.set_up(Command::new(PROGRAM), arguments)
    }

    /// As [`command`](Self::command), through a program that takes another after its own arguments.
    pub fn command_under(&self, mut wrapper: Command, arguments: &str) -> Command {
        wrapper.arg(PROGRAM);
        self.set_up(wrapper, arguments)
    }

    fn set_up(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_STATE_HOME", self.path(".state"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_RUNTIME_DIR");
        command
    }

    /// Expects that exit code, and returns stdout and stderr.
    #[track_caller]
    pub fn exits(&self, code: i32, arguments: &str) -> (String, String) {
        exited(code, self.command(arguments).output().unwrap())
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.exits(0, &format!("{arguments} --json")).0).unwrap()
    }

    #[track_caller]
    pub fn render(&self, arguments: &str) -> RgbaImage {
        self.exits(0, &format!("render {arguments} --out out.png"));
        self.image("out.png")
    }

    /// The scene at tick 0, at 640x480.
    #[track_caller]
    pub fn screenshot(&self, scene: &str) -> RgbaImage {
        self.write("scene.toml", format!("version = 1\n{scene}"));
        self.exits(0, "simulate scene.toml --ticks 0 --size 640x480 --screenshot out.png");
        self.image("out.png")
    }

    pub fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn gif(&self, name: &str) -> Vec<RgbaImage> {
        let file = std::io::BufReader::new(std::fs::File::open(self.path(name)).unwrap());
        let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames();
        frames.map(|frame| frame.unwrap().into_buffer()).collect()
    }
}

#[track_caller]
pub fn exited(code: i32, output: Output) -> (String, String) {
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{stderr}");
    (stdout, stderr)
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}

pub fn bundled(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets").join(name)
}

/// A bundled player's files, as those of a player called `name`.
pub fn player_files(player: &str, name: &str) -> impl Iterator<Item = (String, Vec<u8>)> + use<> {
    let folder = format!("models/players/{name}");
    let files = bundled(&format!("models/players/{player}")).read_dir().unwrap().map(Result::unwrap);
    files.map(move |file| {
        (format!("{folder}/{}", file.file_name().display()), std::fs::read(file.path()).unwrap())
    })
}

/// Squares 20 wide that face +X: for each, its material and its x.
pub fn squares(squares: &[(&str, f32)]) -> Model {
    let uvs = vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let mut builder = ModelBuilder::new("squares", 1);
    for &(material, x) in squares {
        let corner = |[u, v]: &[f32; 2]| Vertex::new(Vec3::new(x, u * 20.0 - 10.0, 10.0 - v * 20.0), Vec3::X);
        builder = builder.surface(
            material,
            material,
            vec![[0, 1, 2], [0, 2, 3]],
            uvs.clone(),
            uvs.iter().map(corner).collect(),
        );
    }
    builder.build().unwrap()
}

pub fn is_near(pixel: &Rgba<u8>, color: [u8; 3], tolerance: u8) -> bool {
    pixel.0.into_iter().zip(color).all(|(a, b)| a.abs_diff(b) <= tolerance)
}

pub fn count(image: &RgbaImage, color: [u8; 3]) -> usize {
    image.pixels().filter(|pixel| is_near(pixel, color, 12)).count()
}

pub fn middle(image: &RgbaImage) -> Rgba<u8> {
    *image.get_pixel(image.width() / 2, image.height() / 2)
}

/// The part of the pixels that differ clearly.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f32 {
    assert_eq!(a.dimensions(), b.dimensions());
    let differing = a.pixels().zip(b.pixels()).filter(|(a, b)| !is_near(a, [b[0], b[1], b[2]], 16)).count();
    differing as f32 / (a.width() * a.height()) as f32
}

/// On failure, saves both pictures and their difference for a look.
#[track_caller]
pub fn assert_alike(name: &str, a: &RgbaImage, b: &RgbaImage, most: f32) {
    let found = difference(a, b);
    if found > most {
        let gap = |x, y| {
            Rgba(std::array::from_fn(|c| if c == 3 { 255 } else { a[(x, y)][c].abs_diff(b[(x, y)][c]) }))
        };
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        for (suffix, image) in
            [("a", a), ("b", b), ("difference", &RgbaImage::from_fn(a.width(), a.height(), gap))]
        {
            image.save(folder.join(format!("{name}-{suffix}.png"))).unwrap();
        }
        panic!("{found} of the pixels differ; see {name}-*.png in {}", folder.display());
    }
}
