//! Findings, notes, changes and files as `check`, `new-skin`, `pack` and `import` print them.

use std::collections::BTreeMap;
use std::io;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use md3::Code;
use md3::check::{Finding, InGame, Note, Severity};
use md3::pack::Change;
use serde_json::{Value, json};

use super::counted;
use crate::platform::output::Written;
use crate::platform::terminal::{Lines, Tone};

#[derive(clap::Args)]
pub(super) struct AllowFlags {
    /// Leave out the findings that have this code, such as stored-bounds; repeat it for more
    #[arg(long = "allow", value_name = "CODE", value_delimiter = ',', hide_possible_values = true, value_parser = code_parser())]
    pub codes: Vec<Code>,
}

fn code_parser() -> impl TypedValueParser<Value = Code> {
    let named = |name: String| Code::ALL.iter().copied().find(|code| code.name() == name).ok_or("not a code");
    PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name())).try_map(named)
}

pub(super) fn to_json(finding: &Finding) -> Value {
    let mut object = json!({
        "file": finding.file,
        "severity": finding.severity.name(),
        "code": finding.code.name(),
        "message": finding.message,
        "advice": finding.advice(),
        "model": finding.model,
    });
    if let Some(line) = finding.line {
        object["line"] = line.into();
    }
    if let Some(in_game) = finding.in_game {
        object["in_game"] = in_game.name().into();
    }
    if !finding.also.is_empty() {
        object["also"] =
            finding.also.iter().map(|(file, line)| json!({ "file": file, "line": line })).collect();
    }
    object
}

pub(super) fn note_to_json(note: &Note) -> Value {
    json!({ "kind": note.kind.name(), "message": note.kind.message(), "files": note.files })
}

fn tone(finding: &Finding) -> Tone {
    if finding.is_grave() { Tone::Bad } else { Tone::Warning }
}

/// Each model's findings under its name, with the worst first; then each piece of advice once.
pub(super) fn write_findings(out: &mut Lines, findings: &[Finding]) -> io::Result<()> {
    let mut worst_first: Vec<&Finding> = findings.iter().collect();
    worst_first.sort_by_key(|finding| finding.rank());
    let mut by_model: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
    for &finding in &worst_first {
        by_model.entry(&finding.model).or_default().push(finding);
    }
    let mut groups = Vec::from_iter(by_model);
    groups.sort_by_key(|(_, findings)| findings[0].rank());
    for (model, findings) in groups {
        out.paragraph([0, 2], &[(Tone::Heading, model)])?;
        for finding in findings {
            write_finding(out, finding)?;
        }
        writeln!(out)?;
    }
    write_advice(out, &worst_first)
}

fn write_finding(out: &mut Lines, finding: &Finding) -> io::Result<()> {
    let verdict = match (finding.severity, finding.in_game) {
        (Severity::Error, Some(in_game)) => format!("error, {in_game}"),
        (_, Some(in_game)) => in_game.to_string(),
        (severity, None) => severity.to_string(),
    };
    let code_and_file = format!("[{}] {}:", finding.code, finding.file);
    out.paragraph(
        [2, 4],
        &[(tone(finding), &verdict), (Tone::Dim, &code_and_file), (Tone::Plain, &finding.message)],
    )?;
    if finding.also.is_empty() {
        return Ok(());
    }
    let place = |(file, line): &(String, Option<usize>)| {
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        line.map_or(name.into(), |line| format!("{name} line {line}"))
    };
    let places: Vec<String> = finding.also.iter().map(place).collect();
    out.paragraph([4, 4], &[(Tone::Dim, &format!("Also in {}.", places.join(", ")))])
}

/// Each piece of advice once, with the number of findings that it is for.
fn write_advice(out: &mut Lines, findings: &[&Finding]) -> io::Result<()> {
    let mut counts: Vec<(&Finding, usize)> = Vec::new();
    for &finding in findings {
        let is_alike = |first: &Finding| first.code == finding.code && first.advice() == finding.advice();
        match counts.iter_mut().find(|(first, _)| is_alike(first)) {
            Some((_, count)) => *count += 1,
            None => counts.push((finding, 1)),
        }
    }
    write_section(out, "What to do", &counts, |out, (first, count)| {
        let label = format!("[{}] x{count}:", first.code);
        out.paragraph([2, 4], &[(tone(first), &label), (Tone::Plain, first.advice())])
    })
}

pub(super) fn write_notes(out: &mut Lines, notes: &[Note]) -> io::Result<()> {
    write_section(out, "Notes", notes, |out, note| {
        out.paragraph([2, 4], &[(Tone::Dim, &format!("[{}]", note.kind)), (Tone::Plain, &note.to_string())])
    })
}

pub(super) fn write_changes(out: &mut Lines, heading: &str, changes: &[&Change]) -> io::Result<()> {
    write_section(out, heading, changes, |out, change| {
        out.paragraph(
            [2, 4],
            &[(Tone::Dim, &format!("{}:", change.name)), (Tone::Plain, &change.description)],
        )
    })
}

/// A heading, the items and an empty line; or nothing, if there are no items.
fn write_section<T>(
    out: &mut Lines,
    heading: &str,
    items: &[T],
    write_item: impl Fn(&mut Lines, &T) -> io::Result<()>,
) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    out.paragraph([0, 2], &[(Tone::Heading, heading)])?;
    for item in items {
        write_item(out, item)?;
    }
    writeln!(out)
}

/// The counts of what the game does, and then, after `opening`, those of errors and warnings.
pub(super) fn write_totals(
    out: &mut Lines,
    opening: &str,
    findings: &[Finding],
    allowed: usize,
) -> io::Result<()> {
    let worst = findings.iter().min_by_key(|finding| finding.rank()).map_or(Tone::Good, tone);
    let mut by_verdict: BTreeMap<InGame, usize> = BTreeMap::new();
    for verdict in findings.iter().filter_map(|finding| finding.in_game) {
        *by_verdict.entry(verdict).or_default() += 1;
    }
    if !by_verdict.is_empty() {
        let verdicts: Vec<String> =
            by_verdict.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        out.paragraph(
            [0, 2],
            &[(Tone::Plain, "In the game:"), (worst, &format!("{}.", verdicts.join(", ")))],
        )?;
    }
    if allowed > 0 {
        out.paragraph([0, 2], &[(Tone::Dim, &format!("--allow left out {}.", counted(allowed, "finding")))])?;
    }
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let counts = format!("{}, {}.", counted(errors, "error"), counted(findings.len() - errors, "warning"));
    out.paragraph([0, 2], &[(Tone::Plain, opening), (worst, &counts)])
}

/// Names every file of a set.
pub(super) fn write_files(out: &mut Lines, files: &[Written]) -> io::Result<()> {
    out.paragraph([0, 0], &[(Tone::Heading, "Files")])?;
    for file in files {
        out.paragraph([2, 4], &[(Tone::Plain, &file.to_string())])?;
    }
    Ok(())
}
