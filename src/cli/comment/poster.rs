//! Finds the comment that each plan already has, and writes over it.

use super::since::since;
use crate::cli::arguments::Comment as Arguments;
use crate::cli::console::{Stop, print, say};
use crate::forge::marker::{self, Key, Marked, Reported, RunMark};
use crate::forge::{Comment, Thread};
use crate::report::{code, markdown, printable};
use crate::review::{Place, PlanReview, Review};
use crate::words::clip;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// Ends the banner of a stale comment, so that the next failure replaces it and does not add another.
const BANNER_END: &str = "<!-- planscope:stale -->";
/// Left free in every comment for that banner, besides its plan's name.
const BANNER_ROOM: usize = 250;
const LONGEST_NAME: usize = 200;
const SUPERSEDED: &str = "is now in a comment with the other plans.";

/// Why a plan has no review for this commit.
#[derive(Clone, Copy)]
pub enum Lapse {
    Failed,
    /// For a pipeline that runs no step after a failure.
    Pending,
}

pub struct Poster<'a> {
    arguments: &'a Arguments,
    /// What the run is called.
    names: &'a [String],
    run: RunMark,
    /// `None` on a dry run.
    thread: Option<Thread>,
    /// Our comments, by the keys in their markers.
    own: FxHashMap<String, Vec<(u64, Marked)>>,
    /// The ids of those that this run has written, which no other plan may take.
    written: RefCell<FxHashSet<u64>>,
    commit: Option<String>,
}

fn outside(failure: crate::net::Failure) -> Stop {
    Stop::Outside(format!("The comment was not posted: {failure}."))
}

impl<'a> Poster<'a> {
    pub fn connect(arguments: &'a Arguments, names: &'a [String]) -> Result<Self, Stop> {
        let target = (!arguments.dry_run).then(|| arguments.overrides.target()).transpose().map_err(Stop::BadInput)?;
        let thread = target.map(Thread::open).transpose().map_err(outside)?;
        let mut own: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for Comment { id, body, .. } in
            thread.as_ref().map(Thread::own_comments).transpose().map_err(outside)?.unwrap_or_default()
        {
            if let Some(marked) = body.as_deref().and_then(Marked::read) {
                own.entry(marked.key.clone()).or_default().push((id, marked));
            }
        }
        Ok(Self {
            arguments,
            names,
            run: RunMark::of(names),
            thread,
            own,
            written: RefCell::default(),
            commit: arguments.overrides.commit(),
        })
    }

    fn is_free(&self, id: u64) -> bool {
        !self.written.borrow().contains(&id)
    }

    /// Our comment for a plan, with its id.
    fn previous(&self, name: &str) -> Option<&(u64, Marked)> {
        marker::keys(name).find_map(|key| {
            self.own.get(&key.hash())?.iter().find(|(id, marked)| self.is_free(*id) && marked.fits(&key))
        })
    }

    fn write(&self, id: Option<u64>, body: &str) -> Result<(), Stop> {
        let Some(thread) = &self.thread else { return print(body) };
        self.written.borrow_mut().extend(id);
        let place = thread.write(id, body).map_err(outside)?;
        print(&format!("{}\n", printable(&place)))
    }

    pub fn post_plan(&self, plan: &PlanReview, review: &Review, is_first: bool) -> Result<(), Stop> {
        if plan.errored && self.mark_plan(&plan.name, Lapse::Failed)? {
            return Ok(());
        }
        let previous = self.previous(&plan.name);
        // In a stack of many units, a new comment for each that does nothing would bury the others.
        let has_banner = is_first && !review.notices_at(Place::Banner).is_empty();
        if review.plans.len() > 1 && plan.is_idle() && previous.is_none() && !has_banner {
            say(&format!("{} has no changes, and no comment to update.", plan.name));
            return Ok(());
        }
        self.post(&Key::Name(plan.name.clone()), &review.narrowed_to(plan), previous)
    }

    pub fn post_combined(&self, review: &Review, unreadable: &[String]) -> Result<(), Stop> {
        let key = Key::Combined(self.names.join(", "));
        self.post(&key, review, self.own.get(&key.hash()).and_then(|all| all.first()))?;
        for name in review.plans.iter().map(|plan| &plan.name).chain(unreadable) {
            let own = self.own.get(&Key::Name(name.clone()).hash()).into_iter().flatten();
            for comment in own.filter(|(id, marked)| self.is_free(*id) && !marked.text.contains(SUPERSEDED)) {
                self.mark_stale(comment, &format!("{} {SUPERSEDED}", code(&clip(name, LONGEST_NAME))))?;
            }
        }
        Ok(())
    }

    fn post(&self, key: &Key, review: &Review, previous: Option<&(u64, Marked)>) -> Result<(), Stop> {
        let is_combined = matches!(key, Key::Combined(_));
        let reported = Reported::of(&review.plans, is_combined);
        let has_record = review.plans.iter().any(|plan| !plan.errored);
        let length = self.arguments.max_length;
        let marker = marker::write(key, &self.run, has_record.then_some(&reported), length / 6);
        let name_room = match key {
            Key::Combined(names) => names.len(),
            _ => review.plans.first().map_or(0, |plan| plan.name.len()),
        }
        .min(LONGEST_NAME);
        let mut options = markdown::Options {
            length: length.saturating_sub(marker.len() + BANNER_ROOM + name_room),
            link: self.arguments.links.link(review, true),
            ..markdown::Options::default()
        };
        options.byline.extend(self.commit.as_ref().map(|commit| format!("commit {commit}")));
        if let [PlanReview { timestamp: Some(time), .. }] = &review.plans[..] {
            options.byline.push(format!("planned at {}", code(&clip(time, 40))));
        }
        if let Some((_, marked)) = previous {
            let old = marked.reported();
            let since = since(old.as_ref(), &reported);
            options.byline.extend(since.short);
            options.history = since.long;
            options.new_findings = old.map(|old| old.lacks(&review.plans, is_combined).collect()).unwrap_or_default();
        }
        self.write(previous.map(|(id, _)| *id), &(marker + &markdown::render(review, &options)))
    }

    fn reason(&self, name: &str, lapse: Lapse) -> String {
        let at = self.commit.as_ref().map(|commit| format!(" at commit {commit}")).unwrap_or_default();
        let name = code(&clip(name, LONGEST_NAME));
        match lapse {
            Lapse::Failed => format!("Planning {name} failed{at}."),
            Lapse::Pending => format!("Planning {name}{at} is still running, or has failed."),
        }
    }

    /// Says whether there was a comment to mark.
    pub fn mark_plan(&self, name: &str, lapse: Lapse) -> Result<bool, Stop> {
        let Some(comment) = self.previous(name) else { return Ok(false) };
        self.mark_stale(comment, &self.reason(name, lapse))?;
        Ok(true)
    }

    /// Marks each comment that this run would have written.
    pub fn mark_run(&self, lapse: Lapse) -> Result<(), Stop> {
        for name in self.names {
            self.mark_plan(name, lapse)?;
        }
        let mut all = Vec::from_iter(self.own.values().flatten());
        all.sort_by_key(|(id, _)| *id);
        for comment @ (_, marked) in all.into_iter().filter(|(id, _)| self.is_free(*id)) {
            let name = marked.name();
            let is_under =
                |run: &String| name.and_then(|name| name.strip_prefix(run)).is_some_and(|rest| rest.starts_with('/'));
            // A pending mark is lifted only by a review, which a project of its own below this one would never get.
            if marked.is_of_run(&self.run) || (matches!(lapse, Lapse::Failed) && self.names.iter().any(is_under)) {
                self.mark_stale(comment, &self.reason(name.unwrap_or(&self.names.join(", ")), lapse))?;
            }
        }
        Ok(())
    }

    /// A failed run that has no comment yet gets one.
    pub fn announce_failure(&self) -> Result<(), Stop> {
        self.mark_run(Lapse::Failed)?;
        if !self.written.borrow().is_empty() {
            return Ok(());
        }
        let first_comment = |key: Key, name: &str| {
            self.write(
                None,
                &(marker::write(&key, &self.run, None, 0) + &banner(&self.reason(name, Lapse::Failed), "")),
            )
        };
        let whole = self.names.join(", ");
        if self.arguments.combine {
            return first_comment(Key::Combined(whole.clone()), &whole);
        }
        self.names.iter().try_for_each(|name| first_comment(Key::Name(name.clone()), name))
    }

    /// The marker stays as it is, so the comment keeps its key and its record.
    fn mark_stale(&self, (id, marked): &(u64, Marked), reason: &str) -> Result<(), Stop> {
        let text = &marked.text;
        let old = text
            .split_once(BANNER_END)
            .filter(|_| text.starts_with("> 🛑"))
            .map_or(&**text, |(_, old)| old.trim_start());
        self.write(Some(*id), &format!("{}\n{}", marked.line, banner(reason, old)))?;
        say("That comment is marked stale.");
        Ok(())
    }
}

fn banner(reason: &str, old: &str) -> String {
    let consequence =
        if old.is_empty() { "There is no review." } else { "The review below is stale: it is of an earlier plan." };
    format!("> 🛑 **{reason}** {consequence}\n\n{BANNER_END}\n\n{old}")
}
