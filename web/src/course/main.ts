// The gallery and the lessons are static pages, which need only their styles and the element.
import '../styles/course.css';
import '../embed/element';
