//! The Order and Impact graphs on one canvas, with pan, zoom and selection by pointer, touch and keyboard.

mod camera;
mod highlight;
mod paint;

use crate::share::Selection;
use crate::view::protocol::{Detail, Lists, NODE_HEIGHT, NODE_WIDTH, Node, Scene, SceneKey, Shape};
use camera::Camera;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::utils::window;
use highlight::{Adjacency, Highlight};
use paint::{Painter, nodes_in};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, ResizeObserver};
use yew::prelude::*;

#[derive(Properties)]
pub struct Props {
    pub scene: Option<Rc<Scene>>,
    pub selection: Selection,
    pub detail: Rc<Detail>,
    pub lists: Rc<Lists>,
    pub step: usize,
    pub on_select: Callback<Selection>,
    pub on_open: Callback<u64>,
}

impl Props {
    fn has_scene_of(&self, other: &Self) -> bool {
        self.scene.as_ref().map(Rc::as_ptr) == other.scene.as_ref().map(Rc::as_ptr)
    }
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.has_scene_of(other)
            && Rc::ptr_eq(&self.detail, &other.detail)
            && Rc::ptr_eq(&self.lists, &other.lists)
            && (self.selection, self.step) == (other.selection, other.step)
    }
}

pub enum Message {
    Frame,
    Resized,
    Recoloured,
    Down(PointerEvent),
    Move(PointerEvent),
    Up(PointerEvent),
    DoubleClick(MouseEvent),
    Wheel(WheelEvent),
    Key(KeyboardEvent),
    Zoom(f64),
    Fit,
}

#[derive(Default)]
pub struct Graph {
    canvas: NodeRef,
    painter: Option<Painter>,
    camera: Camera,
    /// The camera is still where the first view put it, so it follows the size of the pane.
    is_untouched: bool,
    adjacency: Option<Adjacency>,
    highlight: Highlight,
    /// Each pointer that is down and where it last was, and how far they have moved in all.
    pointers: Vec<(i32, (f64, f64))>,
    travelled: f64,
    frame: Option<AnimationFrame>,
    is_marked: bool,
    listeners: Vec<EventListener>,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
}

/// Tells scripts and benchmarks that a review is painted and takes input. A timer fires after the frame's paint.
pub fn mark_ready() {
    gloo::timers::callback::Timeout::new(0, || {
        window().performance().iter().for_each(|performance| _ = performance.mark("planscope:ready"))
    })
    .forget();
}

fn position(event: &MouseEvent) -> (f64, f64) {
    (event.offset_x().into(), event.offset_y().into())
}

impl Graph {
    fn redraw(&mut self, context: &Context<Self>) {
        let link = context.link().clone();
        self.frame.get_or_insert_with(|| request_animation_frame(move |_| link.send_message(Message::Frame)));
    }

    fn relight(&mut self, props: &Props) {
        if let Some((scene, adjacency)) = props.scene.as_ref().zip(self.adjacency.as_ref()) {
            self.highlight = Highlight::new(
                scene,
                adjacency,
                props.selection,
                &props.detail.cited,
                props.lists.found.as_deref(),
                props.step,
            );
        }
    }

    fn reveal(&mut self, scene: &Scene) {
        self.highlight.selected.iter().min().into_iter().for_each(|&node| self.camera.reveal(&scene.nodes[node]));
    }

    fn first_view(&mut self, scene: &Scene) {
        self.camera.fit(scene, true);
        self.reveal(scene);
        self.is_untouched = true;
    }

    fn node_at<'a>(&self, scene: &'a Scene, point: (f64, f64)) -> Option<(&'a Node, bool)> {
        let point = self.camera.to_scene(point);
        let node = nodes_in(scene, point, point)
            .into_iter()
            .map(|at| &scene.nodes[at])
            .find(|node| node.shape != Shape::Join)?;
        let on_count = point.0 > node.x + NODE_WIDTH * 0.6 && point.1 < node.y - NODE_HEIGHT / 6.0;
        Some((node, on_count))
    }

    fn select(props: &Props, node: Option<&Node>) {
        let operation = node.filter(|_| !props.selection.impact).map(|node| usize::from(node.target.1));
        props.on_select.emit(Selection {
            finding: None,
            change: node.map(|node| node.target.0 as usize),
            operation,
            ..props.selection
        });
    }

    fn drag(&mut self, scene: &Scene, event: &PointerEvent) {
        let now = position(event);
        let Some(at) = self.pointers.iter().position(|(id, _)| *id == event.pointer_id()) else {
            if let Some(canvas) = self.canvas.cast::<web_sys::HtmlElement>() {
                let node = self.node_at(scene, now);
                canvas.set_title(node.map_or("", |(node, _)| &scene.texts[node.lines[3] as usize]));
                canvas.set_class_name(if node.is_some() { "over" } else { "" });
            }
            return;
        };
        let before = std::mem::replace(&mut self.pointers[at].1, now);
        let (moved, fingers) = ((now.0 - before.0, now.1 - before.1), self.pointers.len() as f64);
        self.travelled += moved.0.abs() + moved.1.abs();
        self.camera.pan(scene, (moved.0 / fingers, moved.1 / fingers));
        if let Some(&(_, other)) = self.pointers.iter().find(|(id, _)| *id != event.pointer_id()) {
            let apart = |(x, y): (f64, f64)| (x - other.0).hypot(y - other.1).max(1.0);
            self.camera.zoom(scene, apart(now) / apart(before), ((now.0 + other.0) / 2.0, (now.1 + other.1) / 2.0));
        }
    }

    /// Arrows move to the nearest node that way, or with Shift they pan.
    fn key(&mut self, props: &Props, scene: &Scene, event: &KeyboardEvent) {
        let current = self.highlight.selected.iter().min().map(|&at| &scene.nodes[at]);
        let direction = [
            ("ArrowLeft", (-1.0, 0.0)),
            ("ArrowRight", (1.0, 0.0)),
            ("ArrowUp", (0.0, -1.0)),
            ("ArrowDown", (0.0, 1.0)),
        ]
        .into_iter()
        .find(|(key, _)| *key == event.key());
        match (event.key().as_str(), direction) {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            (_, Some((_, (x, y)))) if event.shift_key() => {
                self.camera.pan(scene, (-80.0 * f64::from(x), -80.0 * f64::from(y)))
            }
            (_, Some((_, (x, y)))) => {
                let distance = |node: &Node| {
                    let Some(from) = current else { return Some(node.x + node.y) };
                    let (along, across) = (
                        (node.x - from.x) * x + (node.y - from.y) * y,
                        ((node.x - from.x) * y + (node.y - from.y) * x).abs(),
                    );
                    (along > 0.0 && (x != 0.0 || across == 0.0)).then_some(along * 1e4 * x.abs() + along + across)
                };
                let candidates = scene
                    .nodes
                    .iter()
                    .filter(|node| !matches!(node.shape, Shape::Join | Shape::Outside))
                    .filter_map(|node| Some((distance(node)?, node)));
                candidates
                    .min_by(|a, b| a.0.total_cmp(&b.0))
                    .into_iter()
                    .for_each(|(_, node)| Self::select(props, Some(node)));
            }
            ("Enter", _) => current.and_then(|node| node.fold).into_iter().for_each(|fold| props.on_open.emit(fold)),
            ("Escape", _) => Self::select(props, None),
            ("+" | "=", _) => self.camera.zoom(scene, 1.25, self.camera.middle()),
            ("-", _) => self.camera.zoom(scene, 0.8, self.camera.middle()),
            ("0", _) => self.camera.fit(scene, false),
            _ => return,
        }
        event.prevent_default();
    }
}

impl Component for Graph {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        let Some(scene) = &props.scene else { return true };
        // Where the selection was on screen, so that a fold opens in place.
        let anchor = old
            .scene
            .as_ref()
            .zip(self.highlight.selected.iter().min())
            .and_then(|(old, &at)| old.nodes.get(at))
            .map(|node| (node.x, node.y));
        let is_new = !props.has_scene_of(old);
        if is_new {
            self.adjacency = Some(Adjacency::new(scene));
            self.painter.iter_mut().for_each(Painter::forget);
        }
        self.relight(props);
        let is_opening = old.scene.as_ref().is_some_and(|old| {
            old.key.opened.len() < scene.key.opened.len()
                && scene.key == SceneKey { opened: scene.key.opened.clone(), ..old.key.clone() }
        });
        match anchor.zip(self.highlight.selected.iter().min().map(|&at| &scene.nodes[at])) {
            Some(((x, y), node)) if is_new && is_opening => self
                .camera
                .pan(scene, (f64::from(x - node.x) * self.camera.scale, f64::from(y - node.y) * self.camera.scale)),
            _ if is_new => self.first_view(scene),
            _ if props.selection != old.selection => self.reveal(scene),
            // A search or a step moves to the first node that it lights up, unless one is in view.
            _ if props.step != old.step || !Rc::ptr_eq(&props.lists, &old.lists) => {
                let is_wanted = |&at: &usize| {
                    if props.step > 0 {
                        scene.nodes[at].step as usize == props.step
                    } else {
                        props.lists.found.is_some() && self.highlight.nodes.get(at) == Some(&true)
                    }
                };
                let visible = nodes_in(
                    scene,
                    self.camera.to_scene((NODE_WIDTH.into(), 0.0)),
                    self.camera.to_scene((self.camera.width - 60.0, self.camera.height)),
                );
                let first = (0..scene.nodes.len()).find(is_wanted).filter(|_| !visible.iter().any(is_wanted));
                first.into_iter().for_each(|at| self.camera.reveal(&scene.nodes[at]));
            }
            _ => {}
        }
        self.redraw(context);
        is_new
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (props, empty) = (context.props(), Scene::default());
        let scene = props.scene.as_deref().unwrap_or(&empty);
        let Some(canvas) = self.canvas.cast::<HtmlCanvasElement>() else { return false };
        let density = window().device_pixel_ratio();
        self.is_untouched &= matches!(message, Message::Frame | Message::Resized | Message::Recoloured)
            || matches!(message, Message::Move(_) if self.pointers.is_empty());
        match message {
            Message::Frame => {
                self.frame = None;
                self.painter.iter_mut().for_each(|painter| painter.paint(scene, self.camera, &self.highlight, density));
                if props.scene.is_some() && self.camera.width > 0.0 && !std::mem::replace(&mut self.is_marked, true) {
                    mark_ready();
                }
                return false;
            }
            Message::Resized => {
                (self.camera.width, self.camera.height) = (canvas.client_width().into(), canvas.client_height().into());
                canvas.set_width((self.camera.width * density) as u32);
                canvas.set_height((self.camera.height * density) as u32);
                if self.is_untouched || self.camera.scale == 0.0 {
                    self.first_view(scene);
                }
                // Resizing has cleared the canvas, and the next frame would be too late.
                context.link().send_message(Message::Frame);
            }
            Message::Recoloured => self.painter.iter_mut().for_each(Painter::forget),
            Message::Down(event) => {
                _ = canvas.set_pointer_capture(event.pointer_id());
                self.travelled = if self.pointers.is_empty() { 0.0 } else { f64::MAX };
                self.pointers.push((event.pointer_id(), position(&event)));
            }
            Message::Move(event) => {
                self.drag(scene, &event);
                if self.pointers.is_empty() {
                    return false;
                }
            }
            Message::Up(event) => {
                let was_down = self.pointers.iter().any(|(id, _)| *id == event.pointer_id());
                self.pointers.retain(|(id, _)| *id != event.pointer_id());
                if was_down && self.travelled < 6.0 && event.type_() == "pointerup" {
                    let node = self.node_at(scene, position(&event));
                    Self::select(props, node.map(|(node, _)| node));
                    node.and_then(|(node, on_count)| node.fold.filter(|_| on_count))
                        .into_iter()
                        .for_each(|fold| props.on_open.emit(fold));
                }
            }
            Message::DoubleClick(event) => self
                .node_at(scene, position(&event))
                .and_then(|(node, _)| node.fold)
                .into_iter()
                .for_each(|fold| props.on_open.emit(fold)),
            Message::Wheel(event) => {
                event.prevent_default();
                let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 20.0 };
                if event.ctrl_key() || event.meta_key() {
                    self.camera.zoom(
                        scene,
                        (-(event.delta_y() * unit).clamp(-30.0, 30.0) / 120.0).exp(),
                        position(&event),
                    );
                } else {
                    self.camera.pan(scene, (-event.delta_x() * unit, -event.delta_y() * unit));
                }
            }
            Message::Key(event) => self.key(props, scene, &event),
            Message::Zoom(factor) => self.camera.zoom(scene, factor, self.camera.middle()),
            Message::Fit => self.camera.fit(scene, false),
        }
        self.redraw(context);
        false
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        let Some(canvas) = self.canvas.cast::<HtmlCanvasElement>().filter(|_| first) else { return };
        self.painter = canvas.get_context("2d").ok().flatten().map(|drawing| Painter::new(drawing.unchecked_into()));
        let (resized, wheel, recoloured) = (
            context.link().callback(|()| Message::Resized),
            context.link().callback(Message::Wheel),
            context.link().callback(|()| Message::Recoloured),
        );
        let on_resize = Closure::<dyn Fn()>::new(move || resized.emit(()));
        self.observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref())
            .ok()
            .inspect(|observer| observer.observe(&canvas))
            .map(|observer| (observer, on_resize));
        // Yew listens passively to the wheel, and then the page would scroll or zoom too.
        self.listeners.push(EventListener::new_with_options(
            &canvas,
            "wheel",
            EventListenerOptions::enable_prevent_default(),
            move |event| wheel.emit(event.clone().unchecked_into()),
        ));
        let scheme = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        self.listeners.extend(scheme.map(|scheme| EventListener::new(&scheme, "change", move |_| recoloured.emit(()))));
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.observer.iter().for_each(|(observer, _)| observer.disconnect());
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (link, scene) = (context.link(), context.props().scene.as_deref());
        let name = if scene.is_some_and(|scene| scene.key.impact) { "Impact" } else { "Order" };
        let label = format!(
            "{name} graph of {} nodes. Arrow keys select, Enter opens a fold, plus and minus zoom, and 0 fits.",
            scene.map_or(0, |scene| scene.nodes.len())
        );
        html! {
            <div class="graph">
                <canvas ref={self.canvas.clone()} tabindex="0" role="application" aria-label={label}
                    onpointerdown={link.callback(Message::Down)} onpointermove={link.callback(Message::Move)}
                    onpointerup={link.callback(Message::Up)} onpointercancel={link.callback(Message::Up)}
                    ondblclick={link.callback(Message::DoubleClick)} onkeydown={link.callback(Message::Key)} />
                if let Some(scene) = scene.filter(|scene| scene.nodes.is_empty()) { <p class="empty">{ &scene.caption }</p> }
                <div class="zoom">
                    <button aria-label="Zoom out" title="Zoom out (Ctrl and the wheel)" onclick={link.callback(|_| Message::Zoom(0.7))}>{ "−" }</button>
                    <button aria-label="Zoom in" title="Zoom in (Ctrl and the wheel)" onclick={link.callback(|_| Message::Zoom(1.43))}>{ "+" }</button>
                    <button onclick={link.callback(|_| Message::Fit)}>{ "Fit" }</button>
                </div>
            </div>
        }
    }
}
