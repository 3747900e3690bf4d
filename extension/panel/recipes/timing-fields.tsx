import type { JSX } from 'preact';
import { MAX_INTERVAL_COUNT, type Timing } from '../../messages/schedules.ts';
import { t } from '../parts/words.ts';

const UNITS = ['minutes', 'hours', 'day', 'week', 'month'] as const;
const WEEKDAYS = [1, 2, 3, 4, 5, 6, 7];
const LAST_DAY_OF_EVERY_MONTH = 28;

/** It keeps what was entered for the other units. */
export interface TimingForm {
  unit: Timing['unit'];
  count: number;
  time: string;
  weekdays: number[];
  day: number;
}

export const USUAL_TIMING: TimingForm = {
  unit: 'day',
  count: 15,
  time: '09:00',
  weekdays: [1],
  day: 1,
};

/** The first of January 2024 was a Monday. */
const wordWeekday = (day: number): string =>
  new Intl.DateTimeFormat(t('language'), { weekday: 'short' }).format(new Date(2024, 0, day));

export function wordTiming(timing: Timing): string {
  if ('count' in timing) return t(`every_${timing.unit}`, String(timing.count));
  if (timing.unit === 'week') {
    return t('every_week', timing.weekdays.map(wordWeekday).join(', '), timing.time);
  }
  return timing.unit === 'month'
    ? t('every_month', String(timing.day), timing.time)
    : t('every_day', timing.time);
}

export function TimingFields({
  value,
  onChange,
}: {
  value: TimingForm;
  onChange: (value: TimingForm) => void;
}): JSX.Element {
  const { unit, time, weekdays, day } = value;
  const set = (change: Partial<TimingForm>): void => onChange({ ...value, ...change });
  const numberField = (label: string, key: 'count' | 'day', max: number): JSX.Element => (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        required
        min={1}
        max={max}
        value={value[key] || ''}
        onInput={(event) => set({ [key]: event.currentTarget.valueAsNumber })}
      />
    </label>
  );
  const tick = (weekday: number, isOn: boolean): void =>
    set({
      weekdays: WEEKDAYS.filter((each) => (each === weekday ? isOn : weekdays.includes(each))),
    });
  return (
    <>
      <div class="row pair">
        <label class="field">
          <span>{t('repeat')}</span>
          <select
            value={unit}
            onChange={(event) => set({ unit: event.currentTarget.value as Timing['unit'] })}
          >
            {UNITS.map((each) => (
              <option key={each} value={each}>
                {t(`unit_${each}`)}
              </option>
            ))}
          </select>
        </label>
        {unit === 'minutes' || unit === 'hours' ? (
          numberField(t(`count_${unit}`), 'count', MAX_INTERVAL_COUNT)
        ) : (
          <label class="field">
            <span>{t('atTime')}</span>
            <input
              type="time"
              required
              value={time}
              onInput={(event) => set({ time: event.currentTarget.value })}
            />
          </label>
        )}
      </div>
      {unit === 'month' && numberField(t('dayOfMonth'), 'day', 31)}
      {unit === 'month' && day > LAST_DAY_OF_EVERY_MONTH && (
        <p class="quiet">{t('explainShortMonths')}</p>
      )}
      {unit === 'week' && (
        <fieldset class="ticks">
          <legend>{t('onWeekdays')}</legend>
          {WEEKDAYS.map((each) => (
            <label key={each}>
              <input
                type="checkbox"
                required={weekdays.length === 0}
                checked={weekdays.includes(each)}
                onChange={(event) => tick(each, event.currentTarget.checked)}
              />
              {wordWeekday(each)}
            </label>
          ))}
        </fieldset>
      )}
    </>
  );
}
