//! The commands. Results go to standard output, and messages to standard error.

mod arguments;
mod comment;
mod plans;
mod serve;

use crate::report::html::{Site, single_file};
use crate::report::{markdown, printable, text};
use crate::review::Review;
use crate::share;
use arguments::{Arguments, Command, Format, Gate, Links};
use clap::{CommandFactory, Parser};
use std::io::Write;
use std::process::ExitCode;

/// Why a command stopped. Scripts depend on the exit status of each.
enum Stop {
    /// Status 1: under `--fail-on`, a finding reached it or the plan errored.
    Gate(String),
    /// Status 2.
    BadInput(String),
    /// Status 3.
    Outside(String),
}

pub fn main(site: Site<'static>) -> ExitCode {
    let (status, message) = match run(Arguments::parse().command, site) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Stop::Gate(message)) => (1, message),
        Err(Stop::BadInput(message)) => (2, message),
        Err(Stop::Outside(message)) => (3, message),
    };
    say(&message);
    ExitCode::from(status)
}

fn say(message: &str) {
    _ = writeln!(std::io::stderr(), "planscope: {}", printable(message));
}

fn print(result: &str) -> Result<(), Stop> {
    let mut out = anstream::stdout().lock();
    match out.write_all(result.as_bytes()).and_then(|()| out.flush()) {
        // A reader such as `head` has had enough.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Stop::Outside(format!("The output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

fn run(command: Command, site: Site<'static>) -> Result<(), Stop> {
    match command {
        Command::Report { plans, format, full, gate, links, max_length } => {
            let site = if format == Format::Html { with_page(site)? } else { site };
            let review = plans.review(&gate.accept)?;
            print(&match format {
                Format::Text => text::render(
                    &review,
                    text::Options {
                        colour: anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never,
                        full,
                    },
                ),
                Format::Json => review.to_json(),
                Format::Markdown => markdown::render(
                    &review.plans,
                    &markdown::Options { length: max_length, link: links.link(&review, false), ..Default::default() },
                ),
                Format::Html => single_file(site, Some(&share::whole(&review)), false),
            })?;
            gate.check(&review)
        }
        Command::Link { plans, base_url, max_length, no_values } => {
            let (url, shed) = url(&plans.review(&[])?, &base_url, max_length, !no_values);
            if url.len() > max_length {
                let needs = url.len();
                return Err(Stop::BadInput(format!(
                    "This review needs a link of {needs} characters, and the limit is {max_length}. Raise --max-length, or share the file from `report --format html`."
                )));
            }
            if !shed.is_empty() {
                say(&format!("The link leaves out: {}.", shed.join(", ")));
            }
            say(if no_values {
                "Anyone with the link can read the names in it."
            } else {
                "Anyone with the link can read the names and values in it. --no-values leaves the values out."
            });
            print(&format!("{url}\n"))
        }
        Command::Comment(arguments) => comment::run(&arguments),
        Command::Open { plans, port, no_browser } => serve::open(with_page(site)?, &plans, port, no_browser),
        Command::Proxy(arguments) => serve::proxy(arguments),
        Command::Page => print(&single_file(with_page(site)?, None, false)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "planscope", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

fn with_page(site: Site<'static>) -> Result<Site<'static>, Stop> {
    let advice = "This binary was built without the page. Run `rustup target add wasm32-unknown-unknown` and install it again with \
                  `cargo install --force`, or use a released binary, or `./dev build` in a checkout. All other commands and formats work.";
    if site.is_empty() { Err(Stop::Outside(advice.into())) } else { Ok(site) }
}

/// The link, which is longer than `length` if nothing more could be shed, and what was shed.
fn url(review: &Review, base: &str, length: usize, values: bool) -> (String, Vec<&'static str>) {
    let base = base.split('#').next().unwrap_or(base);
    let fragment = share::fragment(
        review,
        share::Options { values, length: length.saturating_sub(base.len() + 1), selection: None },
    );
    (format!("{base}#{}", fragment.text), fragment.shed)
}

impl Links {
    /// The best way from a comment to the page: a link, else the uploaded file, else a block to paste.
    fn link(&self, review: &Review, paste_without_host: bool) -> markdown::Link {
        let page = self.base_url.as_ref().map(|base| url(review, base, self.max_link_length, self.link_values).0);
        match (page, &self.artifact_url) {
            (Some(url), _) if url.len() <= self.max_link_length => markdown::Link::Page(url),
            (_, Some(url)) => markdown::Link::Artifact(url.clone()),
            (None, None) if !paste_without_host => markdown::Link::None,
            _ => markdown::Link::Paste(
                share::fragment(review, share::Options { values: self.link_values, length: 16_000, selection: None })
                    .text,
            ),
        }
    }
}

impl Gate {
    fn check(&self, review: &Review) -> Result<(), Stop> {
        let Some(level) = self.fail_on.map(arguments::Level::severity) else { return Ok(()) };
        if review.errored() {
            return Err(Stop::Gate("Planning failed, so --fail-on fails.".into()));
        }
        let findings = review.plans.iter().flat_map(|plan| &plan.findings);
        let failing: Vec<&str> = findings
            .filter(|finding| finding.weight() >= Some(level))
            .map(|finding| finding.fingerprint.as_str())
            .collect();
        let Some(first) = failing.first() else { return Ok(()) };
        let count = crate::hazards::words::count(failing.len(), "finding");
        Err(Stop::Gate(format!(
            "{count} reached --fail-on {}. To let an intended one through, add its fingerprint: --accept {first}",
            level.name()
        )))
    }
}
