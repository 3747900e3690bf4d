import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { familyOf } from '../../messages/recipes.ts';
import { useTopic } from '../parts/worker-port.ts';
import { RecipeList } from './recipe-list.tsx';
import { RecipePage } from './recipe-page.tsx';
import { Recording } from './recording.tsx';
import { Review } from './review.tsx';

/** What the view shows in place of its list. */
export interface Place {
  draft?: string;
  family?: string;
  /** A recipe that has just been activated. */
  hash?: string;
  run?: string;
}

/** `wanted` is a new object at each request from outside. */
export function Recipes({ wanted }: { wanted: Place | undefined }): JSX.Element | null {
  const [entries, drafts, runs, recording] = [
    useTopic('recipes'),
    useTopic('drafts'),
    useTopic('runs'),
    useTopic('recording'),
  ];
  const [place, setPlace] = useState<Place>({});
  useLayoutEffect(() => wanted && setPlace(wanted), [wanted]);
  // Its review follows a recording.
  useLayoutEffect(() => void (recording && setPlace({ draft: recording.id })), [recording?.id]);
  if (!entries || !drafts || !runs || recording === undefined) return null;
  if (recording) return <Recording {...recording} />;

  const onBack = (): void => setPlace({});
  const draft = drafts.find(({ id }) => id === place.draft);
  if (draft) {
    return (
      <Review
        key={draft.id}
        stored={draft}
        onBack={onBack}
        onActive={(hash) => setPlace({ hash })}
      />
    );
  }
  const family = place.family ?? runs.find(({ id }) => id === place.run)?.family;
  const entry = entries.findLast(
    (each) => each.state === 'active' && (familyOf(each) === family || each.hash === place.hash),
  );
  if (entry) {
    return (
      <RecipePage
        key={familyOf(entry)}
        entry={entry}
        all={entries}
        wantedRun={place.run}
        onBack={onBack}
      />
    );
  }
  return (
    <RecipeList
      entries={entries}
      drafts={drafts}
      onRecipe={(each) => setPlace({ family: each })}
      onDraft={(id) => setPlace({ draft: id })}
    />
  );
}
