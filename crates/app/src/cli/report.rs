//! Findings and changes as `check`, `new-skin` and `pack` print them.

use std::collections::BTreeMap;
use std::io;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use md3::Code;
use md3::check::{Finding, Severity};
use md3::pack::Change;
use serde_json::json;

use super::counted;
use crate::platform::output::Written;
use crate::platform::terminal::{Lines, Tone};

#[derive(clap::Args)]
pub(super) struct AllowFlags {
    /// Leave out the findings that have this code, such as stored-bounds; repeat it for more
    #[arg(long, value_name = "CODE", value_delimiter = ',', hide_possible_values = true, value_parser = code_parser())]
    allow: Vec<Code>,
}

fn code_parser() -> impl TypedValueParser<Value = Code> {
    let named = |name: String| Code::ALL.iter().copied().find(|code| code.name() == name).ok_or("not a code");
    PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name())).try_map(named)
}

impl AllowFlags {
    /// Returns how many were removed.
    pub fn remove_from(&self, findings: &mut Vec<Finding>) -> usize {
        findings.extract_if(.., |finding| self.allow.contains(&finding.code)).count()
    }
}

pub(super) fn to_json(finding: &Finding) -> serde_json::Value {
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

fn tone(finding: &Finding) -> Tone {
    if finding.is_grave() { Tone::Bad } else { Tone::Warning }
}

/// Each model's findings under its name, with the worst first; then each piece of advice once.
pub(super) fn write_findings(out: &mut Lines, findings: &[Finding]) -> io::Result<()> {
    let mut worst_first: Vec<_> = findings.iter().collect();
    worst_first.sort_by_key(|finding| finding.rank());
    let mut by_model = BTreeMap::<_, Vec<_>>::new();
    worst_first.iter().for_each(|finding| by_model.entry(&finding.model).or_default().push(*finding));
    let mut groups: Vec<_> = by_model.into_iter().collect();
    groups.sort_by_key(|(_, findings)| findings[0].rank());
    for (model, findings) in groups {
        out.paragraph([0, 2], &[(Tone::Heading, model)])?;
        for finding in findings {
            let verdict = match (finding.severity, finding.in_game) {
                (Severity::Error, Some(in_game)) => format!("error, {in_game}"),
                (_, Some(in_game)) => in_game.to_string(),
                (severity, None) => severity.to_string(),
            };
            let (code, file) = (format!("[{}]", finding.code), format!("{}:", finding.file));
            out.paragraph(
                [2, 4],
                &[
                    (tone(finding), &verdict),
                    (Tone::Dim, &code),
                    (Tone::Dim, &file),
                    (Tone::Plain, &finding.message),
                ],
            )?;
            if !finding.also.is_empty() {
                let place = |(file, line): &(String, Option<usize>)| {
                    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
                    line.map_or(name.into(), |line| format!("{name} line {line}"))
                };
                let places: Vec<_> = finding.also.iter().map(place).collect();
                out.paragraph([4, 4], &[(Tone::Dim, &format!("Also in {}.", places.join(", ")))])?;
            }
        }
        writeln!(out)?;
    }

    let mut advice: Vec<(&Finding, usize)> = Vec::new();
    for finding in worst_first {
        match advice
            .iter_mut()
            .find(|(first, _)| (first.code, first.advice()) == (finding.code, finding.advice()))
        {
            Some((_, count)) => *count += 1,
            None => advice.push((finding, 1)),
        }
    }
    if !advice.is_empty() {
        out.paragraph([0, 0], &[(Tone::Heading, "What to do")])?;
        for (first, count) in advice {
            out.paragraph(
                [2, 4],
                &[(tone(first), &format!("[{}] x{count}:", first.code)), (Tone::Plain, first.advice())],
            )?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The counts after `opening`, and then those of what the game does.
pub(super) fn write_totals(
    out: &mut Lines,
    opening: &str,
    findings: &[Finding],
    allowed: usize,
) -> io::Result<()> {
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let worst = findings.iter().min_by_key(|finding| finding.rank()).map_or(Tone::Good, tone);
    let counts = format!("{}, {}.", counted(errors, "error"), counted(findings.len() - errors, "warning"));
    let mut by_verdict = BTreeMap::new();
    findings
        .iter()
        .filter_map(|finding| finding.in_game)
        .for_each(|does| *by_verdict.entry(does).or_insert(0) += 1);
    let verdicts: Vec<_> = by_verdict.iter().map(|(does, count)| format!("{count} {does}")).collect();
    if !verdicts.is_empty() {
        out.paragraph(
            [0, 2],
            &[(Tone::Plain, "In the game:"), (worst, &format!("{}.", verdicts.join(", ")))],
        )?;
    }
    if allowed > 0 {
        out.paragraph([0, 2], &[(Tone::Dim, &format!("--allow left out {}.", counted(allowed, "finding")))])?;
    }
    out.paragraph([0, 2], &[(Tone::Plain, opening), (worst, &counts)])
}

pub(super) fn write_changes(out: &mut Lines, heading: &str, changes: &[Change]) -> io::Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    out.paragraph([0, 2], &[(Tone::Heading, heading)])?;
    for change in changes {
        out.paragraph(
            [2, 4],
            &[(Tone::Dim, &format!("{}:", change.name)), (Tone::Plain, &change.description)],
        )?;
    }
    writeln!(out)
}

/// Names every file of a set.
pub(super) fn write_files(out: &mut Lines, files: &[Written]) -> io::Result<()> {
    out.paragraph([0, 0], &[(Tone::Heading, "Files")])?;
    for file in files {
        out.paragraph([2, 4], &[(Tone::Plain, &file.to_string())])?;
    }
    Ok(())
}
