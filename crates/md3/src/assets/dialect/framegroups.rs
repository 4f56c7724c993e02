//! DarkPlaces's `NAME.md3.framegroups`: lines of `first count [fps [loops [name]]] // name`.

use super::{Description, Subject};
use crate::{
    Clip, Code, Error, NamedClip,
    assets::log::Log,
    format::{
        animation::rows::name_after,
        text::{Lexer, check_words, decode, quoted},
    },
};

const DEFAULT_FPS: f32 = 20.0;
const COLUMNS: [&str; 4] = ["first frame", "frame count", "fps", "loop flag"];

pub(super) fn read(subject: Subject<'_>, description: &mut Description, log: &mut Log) {
    let Some(file) = subject.files.find(&format!("{}.framegroups", subject.name)) else { return };
    description.is_foreign = true;
    let clips = file.read_text().and_then(|bytes| parse(&decode(&bytes)?));
    let clips = log.tolerate(clips.map_err(|error| error.in_file(&file)), Code::BadAnimation);
    log.source(file.disk_path());
    if description.clips.is_empty() {
        (description.clips, description.clips_file) = (clips.unwrap_or_default(), Some(file));
    }
}

fn parse(text: &str) -> Result<Vec<NamedClip>, Error> {
    check_words(Lexer::new(text, 1))?;
    let (mut tokens, mut lines, mut clips) = (Lexer::new(text, 1), text.lines().zip(1..), Vec::new());
    while let Some(first) = tokens.clone().next() {
        let line = first.line;
        let mut next = || tokens.next_if(|token| token.line == line).map(|token| token.text);
        let mut numbers = [None, None, Some(DEFAULT_FPS), Some(1.0)];
        for (value, column) in numbers.iter_mut().zip(COLUMNS) {
            let Some(word) = next() else { break };
            let number = word.parse().ok().filter(|number: &f32| number.is_finite());
            *value = Some(number.ok_or_else(|| {
                Error::on_line(line, format!("expected a number for the {column}, found {}", quoted(word)))
            })?);
        }
        let [Some(first), Some(count), Some(fps), Some(loops)] = numbers else {
            return Err(Error::on_line(line, "a group needs a first frame and a frame count"));
        };
        if clips.len() == Clip::MOST_IN_A_FILE {
            return Err(Clip::too_many(line));
        }
        let remark = lines.find(|&(_, number)| number == line).and_then(|(text, _)| name_after(text));
        let name = next().map(String::from).or(remark).unwrap_or_else(|| format!("clip_{}", clips.len()));
        while next().is_some() {}
        let count = count.max(1.0);
        let clip = Clip::from_numbers(first, count, if loops == 0.0 { 0.0 } else { count }, fps);
        clips.push(NamedClip::new(name, clip));
    }
    Ok(clips)
}
