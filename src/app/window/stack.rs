//! The screens that are open, with the sandbox at the bottom, and how they follow a browser's history.

use crate::app::platform::{Trail, Visit};
use crate::app::{Route, Screen, Transition};
use crate::link::Link;
use crate::workbench::Source;

enum Content {
    /// It opens when it is first on top.
    Waiting(Route),
    Open(Box<dyn Screen>),
}

struct Layer {
    /// The `#` and the rest of the link that opens it again, if there is one. The sandbox keeps the one that it was
    /// opened by, which may be empty, until it opens something else.
    fragment: Option<String>,
    content: Content,
}

pub struct Stack(Vec<Layer>);

impl Stack {
    pub fn new(route: Route) -> Self {
        let mut stack = Self(vec![Layer { fragment: Some(String::new()), content: Content::Waiting(Route::home()) }]);
        stack.enter(route, None);
        stack
    }

    pub fn top(&mut self) -> &mut dyn Screen {
        let layer = self.0.last_mut().expect("the sandbox never leaves");
        layer.content = match std::mem::replace(&mut layer.content, Content::Waiting(Route::home())) {
            Content::Waiting(route) => Content::Open(route.open()),
            open => open,
        };
        let Content::Open(screen) = &mut layer.content else { unreachable!("it has just been opened") };
        &mut **screen
    }

    /// Each screen's link, from the bottom up.
    pub fn trail(&mut self) -> Trail {
        if let [_, .., Layer { fragment, content: Content::Open(screen) }] = &mut self.0[..] {
            *fragment = screen.link().map(|link| link.address(""));
        }
        if matches!(&self.0[0].content, Content::Open(sandbox) if sandbox.has_moved_on()) {
            self.0[0].fragment = Some(String::new());
        }
        self.0.iter().map(|layer| layer.fragment.clone()).collect()
    }

    pub fn follow(&mut self, transition: Transition) {
        if matches!(transition, Transition::Replace(_) | Transition::Pop) {
            self.close_above(self.0.len() - 1);
        }
        if let Transition::Push(route) | Transition::Replace(route) = transition {
            self.push(route, None);
        }
    }

    /// Goes where the browser has gone, and leaves open the screens that are the same there.
    pub fn visit(&mut self, visit: Visit) {
        if let Content::Open(sandbox) = &mut self.0[0].content {
            // It may be about to be covered, and a browser gives no notice of closing.
            sandbox.close();
        }
        match visit {
            Visit::New(fragment) => {
                self.close_above(1);
                self.enter(self.route(&fragment), Some(fragment));
            }
            Visit::Again(trail) => {
                let kept = self.trail().iter().zip(&trail).take_while(|(here, there)| here == there).count();
                let mut routes: Vec<(Route, _)> = Vec::new();
                for fragment in trail.into_iter().skip(kept).rev() {
                    let route = fragment.as_ref().map(|fragment| self.route(fragment));
                    routes.extend(route.or_else(|| routes.last()?.0.parent()).map(|route| (route, fragment)));
                }
                self.close_above(kept);
                routes.into_iter().rev().for_each(|(route, fragment)| self.push(route, fragment));
            }
        }
    }

    /// The program is ending.
    pub fn close(self) {
        self.0.into_iter().rev().for_each(Layer::close);
    }

    /// Where a link leads. At a scene's link, a tab that has been reloaded goes back to where it was.
    fn route(&self, fragment: &str) -> Route {
        let is_loading = matches!(self.0[0].content, Content::Waiting(_));
        let sandbox = |source| {
            Route::Sandbox(Box::new(if is_loading { Source::Resume(Box::new(source)) } else { source }.into()))
        };
        let route = |link| Route::from_link(&link).or_else(|| Some(Source::from_link(&link)?.map(sandbox)));
        match Link::parse(fragment).and_then(route) {
            Some(route) => route.unwrap_or_else(|error| Route::Notice(error.to_string())),
            None => Route::home(),
        }
    }

    /// Puts `route` on the stack, over the screens that Back should lead through.
    fn enter(&mut self, route: Route, fragment: Option<String>) {
        if let Some(parent) = route.parent().filter(|parent| !matches!(parent, Route::Sandbox(_))) {
            self.enter(parent, None);
        }
        self.push(route, fragment);
    }

    fn push(&mut self, route: Route, fragment: Option<String>) {
        let Route::Sandbox(start) = route else {
            return self.0.push(Layer { fragment, content: Content::Waiting(route) });
        };
        // Two sandboxes would fight over one draft.
        self.close_above(1);
        let sandbox = &mut self.0[0];
        sandbox.fragment = fragment.or(sandbox.fragment.take());
        match &mut sandbox.content {
            Content::Open(screen) => screen.load(*start),
            waiting => *waiting = Content::Waiting(Route::Sandbox(start)),
        }
    }

    /// Leaves `count` screens, and the sandbox in any case.
    fn close_above(&mut self, count: usize) {
        self.0.drain(count.max(1)..).rev().for_each(Layer::close);
    }
}

impl Layer {
    fn close(self) {
        if let Content::Open(mut screen) = self.content {
            screen.close();
        }
    }
}
