import '@fontsource-variable/inter';
import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app';
import { connect } from './state/workspace';

void connect();
createRoot(document.getElementById('root')!).render(<App />);
