//! The review screen's state: what is selected and filtered, and the parts that the worker has sent for it.

use super::browser;
use super::components::dialogs::{LiveDialog, ShareDialog};
use super::components::{detail::DetailPane, header, lists, toolbar};
use super::graph::Graph;
use super::worker::Worker;
use crate::share::Selection;
use crate::view::protocol::{Detail, Filter, Lists, Progress, Questions, Request, Response, Scene, SceneKey, Summary};
use gloo::events::EventListener;
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

/// Where the worker's replies about the open review go.
#[derive(Clone, Default)]
pub struct Inbox(Rc<RefCell<Callback<Response>>>);

impl Inbox {
    pub fn deliver(&self, response: Response) {
        let receiver = self.0.borrow().clone();
        receiver.emit(response);
    }
}

#[derive(Properties)]
pub struct Props {
    pub summaries: Rc<Vec<Summary>>,
    pub worker: Rc<Worker>,
    pub inbox: Inbox,
    pub on_new: Callback<()>,
}

/// Each review gets a screen of its own, so its properties never change.
impl PartialEq for Props {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Share,
    Live,
}

pub enum Message {
    Reply(Response),
    Select(Selection),
    /// The same, from a list, where a narrow screen also has to scroll to the detail.
    Reveal(Selection),
    Overview,
    Navigated,
    Filter(Filter),
    OpenFold(u64),
    Unfold(bool),
    Focus(bool),
    Step(usize),
    Dialog(Option<Dialog>),
    Ask(Request),
    Key(KeyboardEvent),
}

pub struct ReviewScreen {
    pub summaries: Rc<Vec<Summary>>,
    /// `None` while the overview of several plans is showing.
    pub selection: Option<Selection>,
    pub filter: Filter,
    /// The graph that is wanted. `scene` is the last that came.
    pub key: SceneKey,
    pub lists: Rc<Lists>,
    pub scene: Option<Rc<Scene>>,
    pub detail: Rc<Detail>,
    pub progress: Progress,
    dialog: Option<Dialog>,
    questions: Option<Rc<Questions>>,
    link: Option<(String, Vec<String>)>,
    _listeners: [EventListener; 2],
}

impl ReviewScreen {
    /// The selection in the address, or else where a review starts.
    fn addressed(&self) -> Option<Selection> {
        let fragment = browser::fragment();
        let start = (self.summaries.len() == 1).then(|| self.summaries[0].start);
        Selection::from_fragment(&fragment).filter(|selection| selection.plan < self.summaries.len()).or(start)
    }

    fn show(&mut self, worker: &Worker, selection: Option<Selection>) {
        let old = std::mem::replace(&mut self.selection, selection);
        let Some(selection) = selection else { return };
        let is_new_plan = old.is_none_or(|old| old.plan != selection.plan);
        if is_new_plan {
            (self.filter, self.scene, self.progress, self.lists, self.detail) = Default::default();
            self.key = SceneKey { plan: selection.plan, ..SceneKey::default() };
            worker.ask(&Request::Lists { plan: selection.plan, filter: Filter::default() });
        }
        worker.ask(&Request::Detail(selection));
        let key =
            SceneKey { impact: selection.impact, focus: self.key.focus.and(selection.change), ..self.key.clone() };
        if is_new_plan || key != self.key {
            self.draw(worker, key);
        }
    }

    fn draw(&mut self, worker: &Worker, key: SceneKey) {
        worker.ask(&Request::Scene(key.clone()));
        self.key = key;
    }

    fn go(&mut self, worker: &Worker, selection: Option<Selection>) {
        if selection != self.selection {
            let fragment = browser::fragment();
            let link = fragment.split('&').next().unwrap_or_default();
            browser::set_fragment(
                &selection.map_or_else(|| format!("{link}&"), |selection| selection.in_fragment(link)),
                false,
            );
            self.show(worker, selection);
        }
    }

    fn receive(&mut self, worker: &Worker, response: Response) {
        match response {
            Response::Lists(lists) => self.lists = Rc::new(lists),
            Response::Scene(scene) => self.scene = Some(Rc::new(scene)),
            Response::Detail(detail) => self.detail = Rc::new(detail),
            Response::Step(progress) => self.progress = progress,
            Response::Questions(questions) => self.questions = Some(Rc::new(questions)),
            Response::Share { fragment, shed } => self.link = Some((fragment, shed)),
            Response::Answered(summaries) => {
                // Findings have changed their places, so the plan starts afresh from its worst.
                self.summaries = Rc::new(summaries);
                if let Some(start) = self.selection.map(|selection| self.summaries[selection.plan].start) {
                    worker.ask(&Request::Lists { plan: start.plan, filter: self.filter.clone() });
                    self.show(worker, Some(start));
                    self.draw(worker, self.key.clone());
                }
                worker.ask(&Request::Questions);
            }
            Response::Progress(_) | Response::Refused { .. } | Response::Loaded(_) => {}
        }
    }
}

impl Component for ReviewScreen {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let Props { summaries, worker, inbox, .. } = context.props();
        inbox.0.replace(context.link().callback(Message::Reply));
        let (navigated, key) =
            (context.link().callback(|()| Message::Navigated), context.link().callback(Message::Key));
        let options = gloo::events::EventListenerOptions::enable_prevent_default();
        let listeners = [
            EventListener::new(&gloo::utils::window(), "popstate", move |_| navigated.emit(())),
            EventListener::new_with_options(&gloo::utils::document(), "keydown", options, move |event| {
                key.emit(wasm_bindgen::JsCast::unchecked_into(event.clone()))
            }),
        ];
        let mut screen = Self {
            summaries: summaries.clone(),
            selection: None,
            filter: Filter::default(),
            key: SceneKey::default(),
            lists: Rc::default(),
            scene: None,
            detail: Rc::default(),
            progress: Progress::default(),
            dialog: None,
            questions: None,
            link: None,
            _listeners: listeners,
        };
        screen.show(worker, screen.addressed());
        screen
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (worker, plan) = (&context.props().worker, self.key.plan);
        match message {
            Message::Reply(response) => self.receive(worker, response),
            Message::Select(selection) => self.go(worker, Some(selection)),
            Message::Reveal(selection) => {
                self.go(worker, Some(selection));
                browser::element("detail")
                    .filter(|_| browser::is_narrow())
                    .iter()
                    .for_each(|pane| pane.scroll_into_view());
            }
            Message::Overview => self.go(worker, None),
            Message::Navigated => self.show(worker, self.addressed()),
            Message::Filter(filter) => {
                worker.ask(&Request::Lists { plan, filter: filter.clone() });
                let drawn = Filter { search: String::new(), ..filter.clone() };
                if drawn != self.key.filter {
                    self.draw(worker, SceneKey { filter: drawn, ..self.key.clone() });
                }
                self.filter = filter;
            }
            Message::OpenFold(fold) => self
                .draw(worker, SceneKey { opened: [self.key.opened.as_slice(), &[fold]].concat(), ..self.key.clone() }),
            Message::Unfold(unfolded) => {
                self.draw(worker, SceneKey { unfolded, opened: Vec::new(), ..self.key.clone() })
            }
            Message::Focus(on) => self.draw(
                worker,
                SceneKey {
                    focus: self.selection.and_then(|selection| selection.change).filter(|_| on),
                    ..self.key.clone()
                },
            ),
            Message::Step(step) => {
                self.progress.step = step;
                worker.ask(&Request::Step { plan, step });
            }
            Message::Dialog(dialog) => {
                (self.dialog, self.link) = (dialog, None);
                dialog
                    .filter(|dialog| *dialog == Dialog::Live)
                    .into_iter()
                    .for_each(|_| worker.ask(&Request::Questions));
            }
            Message::Ask(request) => {
                self.link = None;
                worker.ask(&request);
            }
            Message::Key(event) => {
                let is_typing = event
                    .target_dyn_into::<web_sys::Element>()
                    .is_some_and(|target| matches!(&*target.tag_name(), "INPUT" | "TEXTAREA" | "SELECT"));
                if let Some(search) =
                    browser::element("search").filter(|_| event.key() == "/" && !is_typing && self.dialog.is_none())
                {
                    event.prevent_default();
                    _ = search.focus();
                }
                return false;
            }
        }
        true
    }

    fn rendered(&mut self, _: &Context<Self>, first: bool) {
        // The start screen had the focus and is now hidden.
        browser::element("verdict").filter(|_| first).iter().for_each(|verdict| _ = verdict.focus());
        if first && self.selection.is_none() {
            super::graph::mark_ready();
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let (on_close, on_ask) = (link.callback(|()| Message::Dialog(None)), link.callback(Message::Ask));
        let body = self.selection.map_or_else(|| header::overview(self, link), |selection| html! {
            <main class="panes">
                { lists::sidebar(self, selection, link) }
                <section class="stage" aria-label="Graph">
                    { toolbar::toolbar(self, selection, link) }
                    <Graph scene={self.scene.clone()} {selection} detail={self.detail.clone()} lists={self.lists.clone()} step={self.progress.step}
                        on_select={link.callback(Message::Select)} on_open={link.callback(Message::OpenFold)} />
                    { toolbar::stepper(self, selection, link) }
                </section>
                <DetailPane detail={self.detail.clone()} on_select={link.callback(Message::Select)} />
            </main>
        });
        html! {
            <>
                { header::header(self, link, &context.props().on_new) }
                { body }
                if self.dialog == Some(Dialog::Share) {
                    <ShareDialog selection={self.selection} link={self.link.clone()} {on_ask} {on_close} />
                } else if self.dialog == Some(Dialog::Live) {
                    <LiveDialog questions={self.questions.clone()} {on_ask} {on_close} />
                }
            </>
        }
    }
}
