//! The page as a whole: takes input, runs the worker, and shows the start screen or a review.

use super::browser::{self, Source};
use super::components::start::Start;
use super::review::{Inbox, ReviewScreen};
use super::worker::Worker;
use crate::input::limits;
use crate::view::protocol::{Request, Response, Summary};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use yew::prelude::*;

pub enum Message {
    /// New input. Saved plans and config files join the plans that are open, or wait for the next.
    Open(Vec<Source>),
    Reply(Option<Response>),
    Cancel,
    New,
    Navigated,
    Dragging(bool),
}

pub struct App {
    worker: Rc<Worker>,
    inbox: Inbox,
    /// The review that the worker holds, with a number that differs for each.
    review: Option<(u32, Rc<Vec<Summary>>)>,
    is_showing: bool,
    /// The link that the review came from, or nothing.
    link: String,
    /// What the review was made from, what waits for a plan, and what is being read.
    sources: Vec<Source>,
    waiting: Vec<Source>,
    loading: Option<Load>,
    error: Option<String>,
    loads: u32,
    is_dragging: bool,
    _listeners: Vec<EventListener>,
}

struct Load {
    sources: Vec<Source>,
    link: String,
    stage: String,
}

const FAILED: &str = "The review stopped unexpectedly, most likely because the browser ran out of memory. Your input is untouched. \
                      Try again, or run `planscope report` on it.";

/// The part of a fragment that carries a review.
fn link_in(fragment: &str) -> &str {
    fragment.split('&').next().filter(|link| link.starts_with("planscope")).unwrap_or_default()
}

impl App {
    fn load(&mut self, sources: Vec<Source>, link: String) {
        if sources.iter().any(|source| source.content.size() > limits::BYTES as f64) {
            self.error = Some(crate::input::InputError::too_large("The input", limits::BYTES).to_string());
            return;
        }
        let names = sources.iter().map(|source| source.name.clone()).collect();
        self.worker.send(&Request::Load(names), &Vec::from_iter(sources.iter().map(|source| &source.content)));
        (self.loading, self.error) = (Some(Load { sources, link, stage: "Reading the plan".into() }), None);
    }

    fn restart(&mut self, context: &Context<Self>) {
        self.worker = Rc::new(Worker::start(context.link().callback(Message::Reply)));
        (self.review, self.is_showing, self.loading) = (None, false, None);
        self.sources.clear();
    }

    fn follow_address(&mut self) {
        let fragment = browser::fragment();
        match (link_in(&fragment), browser::embedded("review")) {
            (link, _) if self.review.is_some() && link == self.link && !fragment.is_empty() => self.is_showing = true,
            ("", Some(_)) if self.review.is_some() && self.link.is_empty() => self.is_showing = true,
            ("", Some(review)) => self.load(Vec::from_iter(Source::text(&review)), String::new()),
            ("", None) => self.is_showing = false,
            (link, _) => self.load(Vec::from_iter(Source::text(&link.into())), link.into()),
        }
    }

    fn reply(&mut self, response: Response) -> bool {
        match (response, self.loading.take()) {
            (Response::Progress(stage), load) => self.loading = load.map(|load| Load { stage, ..load }),
            (Response::Loaded(summaries), load) => {
                self.loads += 1;
                (self.review, self.is_showing, self.error) = (Some((self.loads, Rc::new(summaries))), true, None);
                (self.sources, self.link) = load.map(|load| (load.sources, load.link)).unwrap_or_default();
                self.waiting.clear();
                if self.link.is_empty() && (self.loads > 1 || browser::embedded("review").is_none()) {
                    browser::set_fragment("&", false);
                }
            }
            (Response::Refused { lacks_plan: true, .. }, Some(load)) if self.is_showing && self.link.is_empty() => {
                self.load([self.sources.clone(), load.sources].concat(), String::new())
            }
            (Response::Refused { message, lacks_plan }, load) => {
                self.waiting =
                    load.filter(|_| lacks_plan).map_or(std::mem::take(&mut self.waiting), |load| load.sources);
                self.error = Some(message);
            }
            (other, load) => {
                self.loading = load;
                self.inbox.deliver(other);
                return false;
            }
        }
        true
    }
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let on = |name: &'static str, message: fn(&web_sys::Event) -> Option<Message>| {
            let link = context.link().clone();
            EventListener::new_with_options(
                &window(),
                name,
                EventListenerOptions::enable_prevent_default(),
                move |event| message(event).into_iter().for_each(|message| link.send_message(message)),
            )
        };
        fn files(event: &web_sys::Event) -> Option<web_sys::DataTransfer> {
            let transfer = event
                .dyn_ref::<DragEvent>()?
                .data_transfer()
                .filter(|transfer| transfer.types().includes(&"Files".into(), 0))?;
            event.prevent_default();
            Some(transfer)
        }
        let listeners = vec![
            on("popstate", |_| Some(Message::Navigated)),
            on("dragover", |event| files(event).map(|_| Message::Dragging(true))),
            on("dragleave", |_| Some(Message::Dragging(false))),
            on("drop", |event| files(event).map(|transfer| Message::Open(Source::files(transfer.files())))),
        ];
        let mut app = Self {
            worker: Rc::new(Worker::start(context.link().callback(Message::Reply))),
            inbox: Inbox::default(),
            review: None,
            is_showing: false,
            link: String::new(),
            sources: Vec::new(),
            waiting: Vec::new(),
            loading: None,
            error: None,
            loads: 0,
            is_dragging: false,
            _listeners: listeners,
        };
        app.follow_address();
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Open(sources) => {
                self.is_dragging = false;
                // An earlier load that is still running would otherwise answer for this one.
                if self.loading.is_some() {
                    self.restart(context);
                }
                if sources.is_empty() {
                    self.error = None
                } else {
                    self.load([sources, self.waiting.clone()].concat(), String::new())
                }
            }
            Message::Reply(Some(response)) => return self.reply(response),
            // A worker that could not even start is not started again until there is something for it to do.
            Message::Reply(None) if self.loading.is_none() && self.review.is_none() => {
                self.error = Some("The page's worker could not start. Reload the page; if that does not help, its files are incomplete or blocked.".into());
            }
            Message::Reply(None) => {
                self.restart(context);
                self.error = Some(FAILED.into());
            }
            Message::Cancel => self.restart(context),
            Message::New => {
                (self.is_showing, self.error) = (false, None);
                browser::set_fragment("", false);
            }
            Message::Navigated => self.follow_address(),
            Message::Dragging(is_dragging) => {
                return std::mem::replace(&mut self.is_dragging, is_dragging) != is_dragging;
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let review = self.review.as_ref().filter(|_| self.is_showing);
        let waiting = Vec::from_iter(self.waiting.iter().map(|source| source.name.as_str())).join(", ");
        html! {
            <div class={classes!("page", self.is_dragging.then_some("dragging"))}>
                // The start screen stays mounted, so that what was typed is still there after a review.
                <Start hidden={review.is_some()} error={self.error.clone().filter(|_| review.is_none())} {waiting} on_open={link.callback(Message::Open)} />
                if let Some((number, summaries)) = review {
                    <div class="review"><ReviewScreen key={*number} summaries={summaries.clone()} worker={self.worker.clone()} inbox={self.inbox.clone()} on_new={link.callback(|()| Message::New)} /></div>
                }
                if let Some(load) = &self.loading {
                    <div class="toast" role="status">
                        <progress aria-label="Progress" />{ &load.stage }{ "…" }
                        <button onclick={link.callback(|_| Message::Cancel)}>{ "Cancel" }</button>
                    </div>
                } else if let Some(error) = self.error.as_ref().filter(|_| review.is_some()) {
                    <div class="toast error" role="alert">{ error }<button onclick={link.callback(|_| Message::Open(Vec::new()))}>{ "Dismiss" }</button></div>
                }
            </div>
        }
    }
}
