// The experiments that make their own transactions.
import type { ViewProps } from '../playground/moreViews';
import { Switch } from '../ui/layout';
import { Exercises } from './Exercises';
import { RatesView } from './RatesView';
import { Verification } from './Verification';
import './explore.css';

const parts = [
  { id: 'verify', name: 'Break a protocol', Part: Verification },
  { id: 'rates', name: 'Commit rate', Part: RatesView },
  { id: 'exercises', name: 'Exercises', Part: Exercises },
];

export default function LabView({ view, onShow, onOpen }: ViewProps) {
  const chosen = parts.findIndex(({ id }) => id === view);
  const Part = parts[chosen]?.Part ?? Verification;
  return (
    <div class="report explore" data-subject="lab">
      <Switch
        label="Experiment"
        choices={parts.map(({ name }) => name)}
        chosen={chosen}
        onChoose={(index) => onShow({ view: parts[index]?.id })}
      />
      <Part onOpen={onOpen} />
    </div>
  );
}
