//! Text files, written again as the game needs them. Skins and scripts keep their line numbers.

use super::{contents::Contents, hidden_material};
use crate::{
    Animation, AnimationConfig, Model, Skin,
    assets::{
        files::name::{split, split_extension},
        player::Layout,
    },
    format::{
        animation::{
            game_rows,
            rows::{REQUIRED_ROWS, Rows},
        },
        text::{Lexer, decode},
    },
    material::IMAGE_EXTENSIONS,
    tools::game::{self, skin::surface_name},
};

/// Every pack that needs this material has the same script for it, so they do not clash.
const HIDDEN: (&str, &str) = ("models/hidden_surface", "scripts/hidden_surface.shader");

/// The decoded text if the game reads that as the loader does; otherwise the keywords and the rows alone.
pub(super) fn mended_config(bytes: &[u8]) -> Option<String> {
    let text = decode(bytes).ok()?;
    let rows = Rows::of_player(&text).ok()?;
    if game::config::fault(text.as_bytes(), Some(&rows)).is_none() {
        return Some(text);
    }
    let (mut mended, mut words) = (String::new(), Lexer::new(&text, 1));
    while let Some(word) = words.next() {
        let values = match &*word.text.to_ascii_lowercase() {
            "fixedlegs" | "fixedtorso" => 0,
            "sex" | "footsteps" => 1,
            "headoffset" => 3,
            _ => continue,
        };
        let line: Vec<_> = [word]
            .into_iter()
            .chain(words.clone().take(values))
            .filter(|value| value.line == word.line)
            .map(|word| word.text)
            .collect();
        if line.len() == values + 1 {
            mended += &(line.join(" ") + "\n");
        }
    }
    for (row, animation) in game_rows(&rows).into_iter().zip(Animation::ALL) {
        let [first, count, looping, fps] = row.numbers;
        mended +=
            &format!("{}\t{}\t{}\t{fps}\t// {animation}\n", first.trunc(), count.trunc(), looping.trunc());
    }
    // Rows that go by name may be laid out in a way that positions cannot express.
    let clips = |text: &str| {
        let config = AnimationConfig::parse(text).ok()?;
        Some(Animation::ALL.map(|animation| config.clip(animation))[..REQUIRED_ROWS].to_vec())
    };
    (clips(&mended)? == clips(&text)?).then_some(mended)
}

impl Contents {
    /// Each line as `surface,path`, then a line for each surface that the loader dresses by its own shader name.
    pub fn mended_skin(&mut self, name: &str, bytes: &[u8]) -> Option<String> {
        let (skin, text) = (Skin::parse(bytes).ok()?, decode(bytes).ok()?);
        let (layout, part, _) = Layout::of_skin(name)?;
        let model = layout.model(&self.installed(), part).and_then(|(_, file)| Model::load(&file).ok());
        let surfaces = model.as_ref().map_or(&[][..], Model::surfaces);
        let is_harmless = |line: &&str| game::skin::read(line.as_bytes()).is_empty() && !line.contains("/*");
        let mut lines: Vec<String> =
            text.lines().map(|line| Some(line).filter(is_harmless).unwrap_or("").into()).collect();
        let quote = |word: &str| if word.contains([' ', ',']) { format!("\"{word}\"") } else { word.into() };
        for (written, path, line) in skin.lines() {
            let wearer = surfaces
                .iter()
                .find(|surface| skin.entry(surface.name()).is_some_and(|entry| entry.1 == line));
            let own = wearer.map(|surface| surface.shader()).filter(|own| path.is_empty() && !own.is_empty());
            let path = match own.and_then(|own| self.supply(layout.folder(), own)) {
                Some(own) => own,
                None if path.is_empty() => self.hidden().into(),
                None => self.supply(layout.folder(), path).unwrap_or(path.into()),
            };
            let surface = wearer.map_or(written.into(), |surface| surface_name(surface.name()));
            *lines.get_mut(line - 1)? = format!("{},{}", quote(&surface), quote(&path));
        }
        for surface in surfaces
            .iter()
            .filter(|surface| skin.entry(surface.name()).is_none() && !surface.shader().is_empty())
        {
            let path = self.supply(layout.folder(), surface.shader());
            lines.extend(path.map(|path| format!("{},{path}", quote(&surface_name(surface.name())))));
        }
        Some(lines.iter().flat_map(|line| [line, "\n"]).collect())
    }

    fn hidden(&mut self) -> &'static str {
        let (material, script) = HIDDEN;
        if !self.files.contains_key(script) {
            self.put(script, hidden_material(material).into());
            self.note(script, "added, for surfaces that a skin leaves empty".into());
        }
        material
    }

    /// Spaces out braces and parentheses, and corrects the names of materials and the paths of images.
    pub fn mended_script(&mut self, bytes: &[u8]) -> Option<String> {
        let text = decode(bytes).ok()?;
        let mut lines: Vec<String> = text.lines().map(Into::into).collect();
        let tokens: Vec<_> = Lexer::new(&text, 1).collect();
        let (mut depth, mut folder) = (0_usize, String::new());
        for on_line in tokens.chunk_by(|a, b| a.line == b.line) {
            let (mut words, mut remark, mut keyword) = (Vec::new(), Vec::new(), String::new());
            for (index, token) in on_line.iter().enumerate() {
                let word = token.text;
                let is_image = matches!(&*keyword, "map" | "clampmap")
                    || (keyword == "animmap" && word.parse::<f32>().is_err());
                if keyword != "animmap" {
                    keyword = word.to_ascii_lowercase();
                }
                words.push(match word {
                    "{" | "}" => {
                        depth = if word == "{" { depth + 1 } else { depth.saturating_sub(1) };
                        keyword.clear();
                        if word == "}"
                            && index > 0
                            && words.iter().any(|word: &String| word.eq_ignore_ascii_case("tcmod"))
                        {
                            "\n}".into()
                        } else {
                            word.into()
                        }
                    }
                    _ if depth == 0 && index > 0 && on_line[index - 1].text != "}" => {
                        remark.push(word);
                        continue;
                    }
                    _ if depth == 0 => {
                        let (stem, extension) = split_extension(word);
                        let name =
                            if IMAGE_EXTENSIONS.contains(&&*extension.to_lowercase()) { stem } else { word }
                                .replace('\\', "/");
                        folder = split(&name.to_lowercase()).0.into();
                        name
                    }
                    _ if is_image && !word.starts_with(['$', '*']) => {
                        self.supply_image(&folder, word).unwrap_or(word.into())
                    }
                    _ if depth == 1 && index == 0 && word.eq_ignore_ascii_case("twosided") => {
                        "cull none".into()
                    }
                    _ => word.replace('(', "( ").replace(')', " )").trim().into(),
                });
            }
            if matches!(&words[..], [cull, side] if cull.eq_ignore_ascii_case("cull") && side.to_lowercase().starts_with("front"))
            {
                words.insert(0, "//".into());
            }
            let line = lines.get_mut(on_line[0].line - 1)?;
            let is_same =
                line.split("//").next().unwrap_or("").split_whitespace().eq(words.iter().map(String::as_str));
            if !is_same && !line.contains(['"', '*']) {
                let indent = &line[..line.len() - line.trim_start().len()];
                let remark =
                    if remark.is_empty() { String::new() } else { format!(" // {}", remark.join(" ")) };
                let comment = line.find("//").map_or(String::new(), |at| format!(" {}", &line[at..]));
                *line = format!("{indent}{}{remark}{comment}", words.join(" "));
            }
        }
        let mended: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        (mended.trim_end() != text.trim_end()
            || game::script::Script::read(bytes).is_err()
            || bytes.contains(&0))
        .then_some(mended)
    }
}
